"""`evalkit example`."""

from importlib.resources import files

import click

from evalkit.cli.common import opened


@click.command("example")
def command() -> None:
    """Print a small table to try evalkit on, as JSON Lines.

    It has ten news items with the columns id, document and reference, and the summaries of four
    LLMs: large, small, chatty and copier. All of it is invented, and model-written.
    """
    with opened(None) as out:
        out.write(files("evalkit").joinpath("data/llms.jsonl").read_text(encoding="utf-8"))
