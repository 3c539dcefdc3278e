"""`evalkit align`."""

from pathlib import Path
from typing import Any

import click

from evalkit.cli.common import FORMATS, choose_format, print_table
from evalkit.cli.inputs import reading_options
from evalkit.cli.options import language_option
lazy from evalkit.alignment.aligning import align
lazy from evalkit.alignment.results import EVALUATION_COLUMNS, LINK_COLUMNS
lazy from evalkit.tables import Table

_TABLE_SUFFIXES = (".csv", ".json", ".md", ".tex", ".txt")


@click.command("align")
@click.option(
    "--docs",
    required=True,
    type=click.Path(exists=True),
    help="A folder of documents (SGML or text) for each topic, .scu files, or a file of documents.",
)
@click.option(
    "--peers",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Summaries, as `score` takes them. From .pan files the SCUs are carried over.",
)
@click.option(
    "--models",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Models, also called references, to align instead of peers or beside them.",
)
@reading_options
@click.option(
    "--threshold",
    type=float,
    default=0.7,
    show_default=True,
    help="The share of a sentence's words that its source must hold, in order.",
)
@language_option
@click.option(
    "--evaluate",
    is_flag=True,
    help="Print each system's precision, recall and F against the SCUs marked in .scu files.",
)
@click.option("--format", "form", type=click.Choice(FORMATS), help="Write a table, in this form.")
@click.option(
    "-o",
    "--output",
    type=click.Path(),
    help="A folder for TOPIC.scu files, or a file for the table (.csv, .json, .md, .tex, .txt).",
)
def command(
    docs: str,
    peers: tuple[Path, ...],
    models: tuple[Path, ...],
    threshold: float,
    language: str | None,
    evaluate: bool,
    form: str | None,
    output: str | None,
    **reading: Any,
) -> None:
    """Find the source sentences of summary sentences.

    With -o DIR, write a TOPIC.scu for each topic. Otherwise print a table with a row for each
    summary sentence and source.
    """
    folder = None
    if output is not None and not (evaluate or form or output.lower().endswith(_TABLE_SUFFIXES)):
        folder = Path(output)
    if output is not None and Path(output).exists() and Path(output).is_dir() != bool(folder):
        raise click.UsageError(
            f"-o {output}: .scu files go in a folder, and a table (--format, --evaluate) in a file"
        )
    form = choose_format(form, output, [docs, *peers, *models])
    alignment = align(
        docs=docs,
        peers=peers or None,
        models=models or None,
        threshold=threshold,
        language=language,
        **reading,
    )
    if folder:
        alignment.write_scu(folder)
    elif evaluate:
        print_table(Table(EVALUATION_COLUMNS, alignment.evaluation_rows()), form, output)
    else:
        print_table(Table(LINK_COLUMNS, alignment.link_rows()), form, output)
    click.echo(alignment.describe(), err=True)
