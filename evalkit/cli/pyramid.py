"""`evalkit pyramid`: build pyramids, annotate peers, score annotations, and convert their files."""

from pathlib import Path
from typing import Any

import click

from evalkit.cli.common import Command, add_options, choose_format, print_table, table_options
from evalkit.cli.inputs import reading_options, side_option, table_argument, text_options
from evalkit.cli.options import language_option
from evalkit.errors import InputError, counted
lazy from evalkit.pyramids import writing
lazy from evalkit.pyramids.manual import manual_table

_sentences_option = click.option(
    "--sentences",
    type=click.Choice(["auto", "split"]),
    help="auto ends a sentence at line ends too; split takes a single line end for a space.",
)


def _writing_options(command: Command) -> Command:
    options = [
        click.option(
            "-o",
            "--output",
            required=True,
            metavar="DIR|TABLE",
            type=click.Path(path_type=Path),
            help="A folder for DUCView's files, or a .csv, .tsv or .xlsx table.",
        ),
        click.option("--overwrite", is_flag=True, help="Replace files that are there and differ."),
    ]
    return add_options(options, command)


@click.group()
def command() -> None:
    """Work with pyramids, as tables or in DUCView's .pyr and .pan files.

    For automatic pyramid scores, see `evalkit score --pyramids`.
    """


@command.command()
@table_argument
@side_option("--models", "--references", about="The human summaries.")
@reading_options
@language_option
@_sentences_option
@_writing_options
def build(**options: Any) -> None:
    """Build each topic's pyramid from its models alone."""
    if not options["models"]:
        raise InputError("give --models")
    pyramids = writing.build_pyramids(**options)
    scus = sum(len(pyramid.scus) for pyramid in pyramids.values())
    made = f"{counted(len(pyramids), 'pyramid')} of {counted(scus, 'SCU')}"
    click.echo(f"Wrote {made} to {options['output']}", err=True)


@command.command()
@text_options
@click.option(
    "--method",
    type=click.Choice(["autopan", "softpan", "sempan"]),
    default="autopan",
    show_default=True,
    help="autopan marks the words of near-copies. softpan and sempan also find paraphrases, and "
    "mark whole sentences.",
)
@click.option("--threshold", type=float, help="AutoPan's share of an SCU's stems. Default: 0.9.")
@click.option("--embeddings", metavar="NAME|DIR", help="A checkpoint that embeds for softpan.")
@click.option("--checker", metavar="NAME|DIR", help="The checkpoint that judges for sempan.")
@click.option("--device", metavar="NAME", help="Where checkpoints run: auto, cpu, cuda or mps.")
@language_option
@_sentences_option
@_writing_options
def annotate(models: tuple[object, ...], sources: object, **options: Any) -> None:
    """Mark the SCUs in each peer, for a person to correct."""
    if not options["peers"] or options["pyramids"] is None:
        raise InputError("give --peers and --pyramids")
    if sources:
        raise InputError("annotating reads no sources: leave out --sources")
    _report(writing.annotate(models=models or None, **options), "annotation", options["output"])


@command.command()
@click.argument("annotations", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--means", is_flag=True, help="A row for each system, not for each annotation.")
@language_option
@table_options
def score(
    annotations: tuple[Path, ...],
    means: bool,
    language: str | None,
    form: str | None,
    output: str | None,
) -> None:
    """Score annotated peers: .pan files, folders of them, or tables of labels.

    manpan1 is the original score (like precision), and manpan2 the modified one (like recall).
    """
    form = choose_format(form, output, annotations)
    table = manual_table(annotations, means, language, is_for_people=form not in ("csv", "json"))
    print_table(table, form, output)


@command.command()
@click.argument("inputs", nargs=-1, required=True, type=click.Path(path_type=Path))
@_writing_options
def convert(inputs: tuple[Path, ...], output: Path, overwrite: bool) -> None:
    """Turn pyramids or annotations into a table, or a table into DUCView's files."""
    _report(writing.convert(inputs, output, overwrite), "file", output)


def _report(written: list[Path], what: str, output: Path) -> None:
    many = "" if written == [output] else f"{counted(len(written), what)} to "
    click.echo(f"Wrote {many}{output}", err=True)
