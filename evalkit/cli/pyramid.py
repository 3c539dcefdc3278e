"""`evalkit pyramid`: score annotations, annotate peers, build pyramids."""

from pathlib import Path
from typing import Any

import click

from evalkit.cli.common import Command, add_options, choose_format, print_table, table_options
from evalkit.cli.inputs import reading_options, text_options
from evalkit.errors import InputError, counted
lazy from evalkit.pyramids import files
lazy from evalkit.pyramids.files import build_pyramids, manual_rows
lazy from evalkit.tables import Table


def _writing_options(command: Command) -> Command:
    options = [
        click.option(
            "--sentences",
            type=click.Choice(["auto", "split"]),
            help="auto ends a sentence at every line end too; split suits hard-wrapped text.",
        ),
        click.option(
            "-o",
            "--output",
            required=True,
            type=click.Path(file_okay=False, path_type=Path),
            help="The folder to write to.",
        ),
        click.option("--overwrite", is_flag=True, help="Replace files that are there and differ."),
    ]
    return add_options(options, command)


@click.group()
def command() -> None:
    """Work with pyramids, in DUCView's .pyr and .pan files.

    For automatic pyramid scores, see `evalkit score --pyramids`.
    """


@command.command()
@click.argument("pans", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--means", is_flag=True, help="A row for each system, not for each annotation.")
@table_options
def score(pans: tuple[Path, ...], means: bool, form: str | None, output: str | None) -> None:
    """Score annotated peers: .pan files, or folders of them.

    manpan1 is the original score (like precision), and manpan2 the modified one (like recall).
    """
    form = choose_format(form, output, pans)
    print_table(Table(*manual_rows(pans, means)), form, output)


@command.command()
@text_options
@click.option(
    "--method",
    type=click.Choice(["autopan", "softpan"]),
    default="autopan",
    show_default=True,
    help="autopan marks the words of near-copies. softpan is more often right, but marks whole "
    "sentences.",
)
@click.option("--threshold", type=float, help="AutoPan's share of an SCU's stems. Default: 0.9.")
@click.option("--embeddings", metavar="NAME|DIR", help="A sentence-embedding model for SoftPan.")
@_writing_options
def annotate(peers: tuple[Path, ...], models: tuple[Path, ...], **options: Any) -> None:
    """Write a .pan file for each peer, for a person to correct."""
    if not peers or options["pyramids"] is None:
        raise InputError("give --peers and --pyramids")
    del options["sources"]
    written = files.annotate(peers=peers, models=models or None, **options)
    click.echo(f"Wrote {counted(len(written), 'annotation')} to {options['output']}", err=True)


@command.command()
@click.option(
    "--models",
    type=click.Path(path_type=Path),
    multiple=True,
    required=True,
    help="The human summaries, also called references. May be repeated.",
)
@reading_options
@_writing_options
def build(**options: Any) -> None:
    """Write a .pyr file for each topic, from its models alone."""
    pyramids = build_pyramids(**options)
    scus = sum(len(pyramid.scus) for pyramid in pyramids.values())
    made = f"{counted(len(pyramids), 'pyramid')} of {counted(scus, 'SCU')}"
    click.echo(f"Wrote {made} to {options['output']}", err=True)
