"""The options that `train`, `summarize` and `crossval` share."""

import click

EPILOG = """\b
CORPUS is a BioASQ JSON file or a folder of them, a DUC folder with topics.sgml,
or JSON Lines with topic, query, documents and, for training, models.

\b
Systems that need no training: lead, random, oracle, lexsum, semsum, cover.
Systems to train: boosted, boosted-full, svr, svr-balanced, svc-threshold,
svc-top3, svc-marcu, svc-ouyang, svc-balanced, mlsum and its variants.
"""

corpus_argument = click.argument("corpus", type=click.Path(exists=True))
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    metavar="N",
    help="The seed of every random choice.",
)
max_sentences_option = click.option(
    "--max-sentences",
    type=click.IntRange(1),
    metavar="N",
    help="A budget in sentences. Default: 3 for BioASQ and JSON Lines, but no limit for boosted.",
)
