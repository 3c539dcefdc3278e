"""The options that `train`, `summarize` and `crossval` share."""

from pathlib import Path
from typing import Any

import click

from evalkit.cli.common import Command, add_options
from evalkit.cli.inputs import once, reading_options, side_option

EPILOG = """\b
CORPUS is a table whose columns --sources and --models name; a folder of
documents; a DUC folder with topics.sgml; BioASQ's JSON; or records with topic,
documents and optionally query and models. Without CORPUS, --sources and
--models are paths, in any layout that `evalkit score` reads.

\b
Baselines: lead, random, lexrank, textrank, oracle, oracle-su4, oracle-rouge12.
Ready to use: cover, classy, lexsum, semsum, lexchain, qasum, defqa, uam.
To train: boosted, boosted-full, svr, svr-balanced, svc-threshold, svc-top3,
svc-marcu, svc-ouyang, svc-balanced, mlsum and its variants, uam-svm,
uam-svm-models-auto. cover and classy can be trained anew.
"""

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
    help="A budget in sentences. Default: 3 unless in words, but no limit for boosted.",
)


def corpus_options(command: Command) -> Command:
    """Add CORPUS, as `data`, and the options that say how to read it."""
    options = [
        # First, since it decides whether the sides' options are paths or columns.
        click.argument(
            "data", metavar="[CORPUS]", type=click.Path(exists=True), required=False, is_eager=True
        ),
        side_option("--sources", about="The documents to summarise."),
        side_option("--models", "--references", about="The human summaries, to train and score."),
        side_option("--queries", about="What each topic's summary should answer."),
        once("--query", help="One query for all topics. It makes a folder of files one topic."),
        reading_options,
    ]
    return add_options(options, command)


def as_keywords(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, as the functions of `summarizers` take them."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    for side in {"models", "queries"} & given.keys() if "sources" not in given else ():
        given[side] = [*map(Path, given[side])]  # CORPUS is then the sources, and no table
    return {"corpus": given.pop("data", None), **given}
