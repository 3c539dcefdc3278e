"""`evalkit report`."""

import shlex
from pathlib import Path
from typing import Any

import click

from evalkit.cli.inputs import text_options_with_data
from evalkit.cli.options import settings_options
from evalkit.names import listed
lazy from evalkit.formats.records import read_records
lazy from evalkit.report.page.writing import write_report


class _Remembering(click.Command):
    """Keeps the command as it was typed, for the page to show."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = shlex.join(["evalkit", "report", *args])
        rest = super().parse_args(ctx, args)
        ctx.params["command"] = typed
        return rest


def _has_texts(table: str | None, peers: tuple[Path, ...]) -> bool:
    """Whether the argument is a table of texts, as `score` takes it: the peers are its columns."""
    if not (table and peers) or any(path.exists() for path in peers):
        return False
    names = listed(",".join(map(str, peers)))
    fields = read_records(table, optional=[*names, "system"]).first
    return any(map(fields.has, names)) or not fields.has("system")


@click.command("report", cls=_Remembering)
@click.argument("scores", type=click.Path(), required=False)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False),
    default="report.html",
    show_default=True,
    help="The file to write.",
)
@click.option(
    "--human",
    type=click.Path(),
    multiple=True,
    help="Judgments, as for correlate. May be repeated.",
)
@text_options_with_data
@click.option(
    "--measure", metavar="NAME", help="The one that leads the page. Default: the first F."
)
@click.option("--measures", metavar="LIST", help="Only these columns of SCORES.")
@click.option("--judgments", metavar="LIST", help="Only these judgments.")
@click.option("--levels", metavar="LIST", help="Of correlations. Default: system,summary.")
@click.option("--methods", metavar="LIST", help="As for correlate.")
@click.option(
    "--constant-topics",
    type=click.Choice(["skip", "zero"]),
    default="skip",
    help="As for correlate.",
)
@click.option("--lower-is-better", metavar="LIST", help="As for compare.")
@click.option("--systems", metavar="LIST", help="Only these systems.")
@click.option("--exclude", metavar="LIST", help="Not these systems.")
@click.option("--authors", is_flag=True, help="Include human writers in tests and correlations.")
@click.option("--resamples", type=int, help="Default: the run's, or 1000.")
@click.option("--seed", type=int, help="Of the resamples. Default: the run's, or 0.")
@click.option(
    "--max-topics", default=200, show_default=True, help="The most to embed the texts of."
)
@click.option("--title", default="Summary evaluation", show_default=True)
@settings_options
def command(
    peers: tuple[Path, ...], models: tuple[Path, ...], human: tuple[str, ...], **options: Any
) -> None:
    """Write a self-contained HTML report.

    SCORES is a table, best from `evalkit score --per-summary -o scores.json`, which carries its
    settings. --human adds correlations. --peers with --models, --sources or --pyramids adds the
    marked texts; without SCORES they are scored here, and their table may stand in its place.
    Neural findings come from the cache: no checkpoint runs unless --metrics names its metric.
    """
    sides: dict[str, Any] = {"peers": peers, "models": models, "sources": options.pop("sources")}
    if not options["data"] and _has_texts(options["scores"], peers):
        options["data"] = options.pop("scores")
        sides = {side: listed(",".join(map(str, given or ()))) for side, given in sides.items()}
    options |= {side: given or None for side, given in sides.items()}
    write_report(human=human or None, **options)
    click.echo(f"Wrote {options['output']}.", err=True)
