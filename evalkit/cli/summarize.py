"""`evalkit summarize`."""

from typing import Any

import click

from evalkit.cli.summarizing import EPILOG, corpus_argument, max_sentences_option, seed_option
from evalkit.errors import counted
lazy from evalkit.tables import escape
lazy from summarizers import summarize


@click.command("summarize", epilog=EPILOG)
@corpus_argument
@click.option("--system", metavar="NAME", help="A system that needs no training.")
@click.option("--model", type=click.Path(dir_okay=False), help="A file from `evalkit train`.")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False),
    help="Write SYSTEM/TOPIC.txt in this folder, beside other systems. Default: print them.",
)
@click.option("--name", help="Another name for the system's folder.")
@click.option("--query", help="Summarise CORPUS, a folder of text files, for this query.")
@click.option(
    "--max-words",
    type=click.IntRange(1),
    metavar="N",
    help="A budget in words. Default: 250 for DUC and folders of text, 100 for update sets.",
)
@max_sentences_option
@seed_option
def command(corpus: str, output: str | None, **options: Any) -> None:
    """Summarise each topic of CORPUS, as peers that `evalkit score` reads."""
    summaries = summarize(corpus, output=output, **options)
    if output is not None:
        click.echo(
            f"Wrote {counted(len(summaries), 'summary', 'summaries')} to {output}.", err=True
        )
        return
    for at, (topic, summary) in enumerate(summaries.items()):
        heading = [""] * bool(at) + [f"# {topic}"] if len(summaries) > 1 else []
        for line in [*heading, *summary.splitlines()]:
            click.echo(escape(line, "table").encode(errors="backslashreplace").decode())
