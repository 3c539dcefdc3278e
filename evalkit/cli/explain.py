"""`evalkit explain`."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

import click

from evalkit.cli.common import opened
from evalkit.cli.inputs import text_options
from evalkit.cli.options import settings_options
lazy from evalkit.explanations.summary import explain
lazy from evalkit.metrics.table import DEFAULTS, named


@click.command("explain")
@text_options
@click.option("--topic", metavar="NAME", help="Needed where there are several.")
@click.option("--system", metavar="NAME", help="Needed where there are several.")
@click.option("--mark", metavar="METRIC", help="Whose hits to mark. Default: the first metric's.")
@click.option(
    "--scores",
    type=click.Path(),
    help="A table from evalkit score: take its signature, and check that the texts give it.",
)
@settings_options
def command(
    peers: tuple[Path, ...], models: tuple[Path, ...], mark: str | None, **options: Any
) -> None:
    """Show what one summary matched and missed.

    It prints the peer's scores, then the peer and its models with the hits in brackets, and with
    --pyramids the SCUs that were found and missed.
    """
    if not peers:
        raise click.UsageError("Missing option '--peers'.")

    if mark is not None:
        mark = next(iter(named([mark])))
        if mark not in DEFAULTS["models"] and not options["metrics"]:
            options["metrics"] = mark
    explanation = explain(peers=peers, models=models or None, **options)
    width = min(max(shutil.get_terminal_size().columns, 40), 100)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    with opened(None) as out:
        out.write(explanation.to_text(mark, width, colour) + "\n")
