"""`evalkit explain`."""

import os
import shutil
import sys
from typing import Any
lazy import json

import click

from evalkit.cli.common import opened
from evalkit.cli.inputs import input_paths, text_options
from evalkit.cli.options import settings_options
lazy from evalkit.explanations.summary import explain
lazy from evalkit.metrics.table import DEFAULTS, named
lazy from evalkit.output import check_output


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
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    help="Default: json if -o ends in .json, or else text.",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write to this file.")
@settings_options
def command(mark: str | None, form: str | None, output: str | None, **options: Any) -> None:
    """Show why one summary has its scores.

    It marks what the peer shares with its models and copies from its sources. With --pyramids it
    lists the SCUs that were found and missed, and with --metrics faithfulness each sentence with
    its evidence.
    """
    if not options["peers"]:
        raise click.UsageError("Missing option '--peers'.")
    if output:
        check_output(output, [*input_paths(options), options["scores"]])
    if mark is not None:
        mark = next(iter(named([mark])))
        if mark not in DEFAULTS["models"] and not options["metrics"]:
            options["metrics"] = mark
    explanation = explain(**options | {"models": options["models"] or None})
    if form == "json" or (not form and str(output).lower().endswith(".json")):
        text = json.dumps(explanation.to_dict(), ensure_ascii=False, indent=1)
    else:
        width = min(max(shutil.get_terminal_size().columns, 40), 100)
        is_terminal = not output and sys.stdout is not None and sys.stdout.isatty()
        text = explanation.to_text(mark, width, is_terminal and not os.environ.get("NO_COLOR"))
    with opened(output) as out:
        out.write(text + "\n")
