"""`evalkit summarize`."""

from typing import Any

import click

from evalkit.cli.options import language_option
from evalkit.cli.summarizing import (
    EPILOG,
    as_keywords,
    corpus_options,
    max_sentences_option,
    seed_option,
)
from evalkit.errors import counted
lazy from evalkit.tables import escape
lazy from summarizers import summarize


@click.command("summarize", epilog=EPILOG)
@click.option("--system", metavar="NAME", help="A system that needs no training.")
@click.option("--model", type=click.Path(dir_okay=False), help="A file from `evalkit train`.")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False),
    help="Write SYSTEM/TOPIC.txt in this folder, beside other systems. Default: print them.",
)
@click.option("--name", help="Another name for the system's folder.")
@click.option(
    "--max-words",
    type=click.IntRange(1),
    metavar="N",
    help="A budget in words. Default: 250 for DUC and folders of documents, 100 for update sets.",
)
@max_sentences_option
@seed_option
@language_option
@corpus_options
def command(output: str | None, **options: Any) -> None:
    """Summarise each topic of CORPUS, as peers that `evalkit score` reads."""
    summaries = summarize(output=output, **as_keywords(options))
    if output is not None:
        click.echo(
            f"Wrote {counted(len(summaries), 'summary', 'summaries')} to {output}.", err=True
        )
        return
    for at, (topic, summary) in enumerate(summaries.items()):
        heading = [""] * bool(at) + [f"# {topic}"] if len(summaries) > 1 else []
        for line in [*heading, *summary.splitlines()]:
            click.echo(escape(line, "table").encode(errors="backslashreplace").decode())
