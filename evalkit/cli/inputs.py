"""The options that name the texts and say how to read them, as `read_campaign`'s keywords do."""

from pathlib import Path

import click

from evalkit.cli.common import Command, add_options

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


def text_options(command: Command) -> Command:
    """Add `--peers`, `--models`, `--sources`, `--pyramids` and how to read them."""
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
            "--sources",
            type=_PATHS,
            multiple=True,
            callback=lambda _context, _option, paths: paths or None,
            help="The documents that were summarised, laid out like models or like DUC's docs/.",
        ),
        click.option(
            "--pyramids",
            metavar="DIR|FILE|auto",
            help="A folder of .pyr files, a file of tab-separated SCUs, or auto to build them from "
            "the models. Adds autopan1, autopan2 and softpan.",
        ),
        *_INPUT,
    ]
    return add_options(options, command)


def reading_options(command: Command) -> Command:
    """Add `--layout` and the names of the records' fields."""
    return add_options(_INPUT, command)
