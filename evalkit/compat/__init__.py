"""Stand-ins for other ROUGE programs, as thin skins over the one engine.

`rouge_scorer`, `scoring` and `tokenizers` replace the modules of those names in `rouge_score`.
`rouge155` is what the command of that name runs in place of the Perl script ROUGE-1.5.5.
`compute` replaces `evaluate.load("rouge").compute`.
"""

lazy from evalkit.compat.evaluate import compute

__all__ = ["compute"]
