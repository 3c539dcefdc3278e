"""The options that say how to score. Each is the keyword of its name in Python."""

import click

from evalkit.cli.common import Command, add_options
from evalkit.metrics.table import DEFAULTS, FAMILIES

language_option = click.option(
    "--language",
    metavar="CODE",
    help="The texts' language, such as de or zh, for its words, stems, stop words and sentences.",
)
_SETTINGS = [
    click.option(
        "--metrics",
        metavar="LIST",
        help=f"From {', '.join(family.listing for family in FAMILIES)}. "
        f"Default, with models: {','.join(DEFAULTS['models'])}.",
    ),
    click.option(
        "--profile",
        type=click.Choice(["default", "rouge155", "rouge-score"]),
        help="default reads every script; the others give the numbers of ROUGE-1.5.5 and of "
        "Google's rouge-score. It sets the options below that you leave out.",
    ),
    click.option("--stem/--no-stem", default=None, help="Default: on, except under rouge-score."),
    click.option("--stopwords", type=click.Choice(["keep", "drop"]), help="Default: keep."),
    click.option(
        "--max-words", type=int, metavar="N", help="Cut peers and models (not pyramids) to N words."
    ),
    click.option("--max-bytes", type=int, metavar="N", help="The same, to N bytes."),
    click.option(
        "--multi-model",
        type=click.Choice(["pooled", "best-recall", "best-f"]),
        help="How several models count. Default: pooled, or best-f under rouge-score.",
    ),
    click.option(
        "--sentences",
        type=click.Choice(["auto", "lines", "split"]),
        help="Where a sentence ends: at line ends and full stops (auto), at line ends alone "
        "(lines), or at full stops and blank lines (split, for hard-wrapped text). "
        "Default: auto, or lines under the other profiles.",
    ),
    language_option,
    click.option(
        "--segmented",
        is_flag=True,
        default=None,
        help="The texts have spaces between their words already, in Chinese or Thai for instance.",
    ),
    click.option(
        "--strip-preambles",
        is_flag=True,
        default=None,
        help="Remove lead-ins such as 'Here is a summary:', and closing offers of help.",
    ),
    click.option(
        "--jackknife",
        is_flag=True,
        default=None,
        help="Leave out each model in turn, so that systems and human writers compare fairly.",
    ),
    click.option(
        "--threshold", type=float, help="AutoPan's share of an SCU's stems. Default: 0.9."
    ),
    click.option(
        "--embeddings",
        metavar="NAME|DIR",
        help="A checkpoint that embeds sentences for SoftPan, such as "
        "sentence-transformers/all-MiniLM-L6-v2.",
    ),
    click.option(
        "--checker",
        metavar="NAME|DIR",
        help="The checkpoint that judges entailment, for sempan and faithfulness.",
    ),
    click.option(
        "--device",
        type=click.Choice(["auto", "cpu", "cuda", "mps"]),
        help="Where checkpoints run. Default: auto, which takes a GPU if there is one.",
    ),
    click.option("--signature", metavar="TEXT", help="Take all settings from an earlier run."),
]


def settings_options(command: Command) -> Command:
    """Add the options that can change a summary's score."""
    return add_options(_SETTINGS, command)
