"""`evalkit train`."""

import click

from evalkit.cli.summarizing import EPILOG, corpus_argument, seed_option
lazy from summarizers import train


@click.command("train", epilog=EPILOG)
@corpus_argument
@click.option("--system", required=True, metavar="NAME", help="The system to train.")
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False), help="The file to write."
)
@seed_option
def command(corpus: str, system: str, output: str, seed: int) -> None:
    """Train a reference summariser on CORPUS, for `evalkit summarize --model`."""
    train(corpus, system, output=output, seed=seed)
    click.echo(f"Wrote the trained {system} to {output}.", err=True)
