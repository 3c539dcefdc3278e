"""The options that say what to score and how. Each is the keyword of its name in Python."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from evalkit.cli.common import Command

_PATHS = click.Path(path_type=Path)

_INPUT = [
    click.option(
        "--layout",
        metavar="NAME[,NAME]",
        help="duc, folders, single, lines or records, where the names leave a doubt. "
        "Give two where the peers and the models differ.",
    ),
    *(
        click.option(
            f"--{field}-field", metavar="NAME[,NAME]", help=f"The records' field for the {field}."
        )
        for field in ("topic", "system", "text")
    ),
]

_SETTINGS = [
    click.option(
        "--metrics",
        metavar="LIST",
        help="From rouge-N, rouge-l, rouge-l-flat, rouge-sD, rouge-suD, rouge-w-1.2, be-hm, "
        "autopan1, autopan2, softpan. Default: rouge-1,rouge-2,rouge-l,rouge-su4.",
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
        help="For ROUGE-L and W: auto splits a text only if it is one line; split ignores single "
        "line ends, for pyramids too. "
        "Default: auto, or lines under the other profiles.",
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
        help="A sentence-embedding model for SoftPan, such as Xenova/all-MiniLM-L6-v2.",
    ),
    click.option("--signature", metavar="TEXT", help="Take all settings from an earlier run."),
]


def text_options(command: Command) -> Command:
    """Add `--peers`, `--models`, `--pyramids` and how to read them. Absent paths are `()`."""
    options = [
        click.option(
            "--peers",
            type=_PATHS,
            multiple=True,
            help="The summaries to score: a folder or a file. May be repeated.",
        ),
        click.option(
            "--models",
            type=_PATHS,
            multiple=True,
            help="The human summaries, also called references. May be repeated.",
        ),
        click.option(
            "--pyramids",
            metavar="DIR|FILE|auto",
            help="A folder of .pyr files, a file of tab-separated SCUs, or auto to build them from "
            "the models. Adds autopan1, autopan2 and softpan.",
        ),
        *_INPUT,
    ]
    return _add(options, command)


def reading_options(command: Command) -> Command:
    """Add `--layout` and the names of the records' fields."""
    return _add(_INPUT, command)


def settings_options(command: Command) -> Command:
    """Add the options that can change a summary's score."""
    return _add(_SETTINGS, command)


def _add(options: Sequence[Callable[[Command], Command]], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command
