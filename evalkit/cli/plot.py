"""`evalkit plot`."""

from collections.abc import Callable
from typing import Any

import click

from evalkit.cli.common import Command
lazy from evalkit.report.plots.charts import (
    plot_correlations,
    plot_differences,
    plot_intervals,
    plot_scatter,
)

_OPTIONS = {
    "human": click.option(
        "--human",
        type=click.Path(),
        multiple=True,
        required=True,
        help="Judgments, as for correlate. May be repeated.",
    ),
    "measure": click.option("--measure", metavar="NAME", help="Default: the first F."),
    "judgment": click.option("--judgment", metavar="NAME", help="Needed where there are several."),
    "direction": click.option("--lower-is-better", metavar="LIST", help="As for compare."),
    "authors": click.option("--authors", is_flag=True, help="Include human writers."),
    "resamples": click.option("--resamples", type=int, help="Default: the run's, or 1000."),
    "seed": click.option("--seed", type=int, help="Of the resamples. Default: the run's, or 0."),
}
_ALWAYS = [
    click.option("--systems", metavar="LIST", help="Only these systems."),
    click.option("--exclude", metavar="LIST", help="Not these systems."),
    click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False),
        required=True,
        help="A file that ends in .svg, .png or .pdf.",
    ),
]


def _takes(*names: str) -> Callable[[Command], Command]:
    def decorate(function: Command) -> Command:
        scores = click.argument("scores", type=click.Path())
        for option in reversed([scores, *map(_OPTIONS.__getitem__, names), *_ALWAYS]):
            function = option(function)
        return function

    return decorate


@click.group("plot")
def command() -> None:
    """Draw scores as SVG, PNG or PDF. SCORES is a table, as from `evalkit score --per-summary`."""


@command.command()
@_takes("measure", "direction", "resamples", "seed")
def intervals(**options: Any) -> None:
    """Each system's mean, with its 95% interval."""
    plot_intervals(**options)


@command.command()
@_takes("measure", "direction", "authors", "resamples", "seed")
def differences(**options: Any) -> None:
    """Which pairs of systems differ significantly."""
    plot_differences(**options)


@command.command()
@_takes("human", "measure", "judgment", "authors")
def scatter(**options: Any) -> None:
    """A measure against a judgment, with the regression line."""
    plot_scatter(**options)


@command.command()
@click.option("--measures", metavar="LIST", help="Only these columns.")
@click.option("--level", default="system", show_default=True, help="Or summary, or pooled.")
@click.option("--method", default="pearson", show_default=True, help="Or spearman, kendall or auc.")
@click.option(
    "--constant-topics",
    type=click.Choice(["skip", "zero"]),
    default="skip",
    help="As for correlate.",
)
@_takes("human", "judgment", "direction", "authors", "resamples", "seed")
def correlations(**options: Any) -> None:
    """Each measure's correlation with a judgment."""
    plot_correlations(**options)
