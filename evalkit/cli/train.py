"""`evalkit train`."""

from typing import Any

import click

from evalkit.cli.options import language_option
from evalkit.cli.summarizing import EPILOG, as_keywords, corpus_options, seed_option
lazy from summarizers import train


@click.command("train", epilog=EPILOG)
@click.option("--system", required=True, metavar="NAME", help="The system to train.")
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False), help="The file to write."
)
@seed_option
@language_option
@corpus_options
def command(system: str, output: str, **options: Any) -> None:
    """Train a reference summariser on CORPUS, for `evalkit summarize --model`."""
    train(system=system, output=output, **as_keywords(options))
    click.echo(f"Wrote the trained {system} to {output}.", err=True)
