"""The figures. Shapes tell things apart, so that they survive printing in grey."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from evalkit.arrays import Floats
from evalkit.errors import counted
from evalkit.report.plots.labels import HEIGHT, NEAR, place_labels
from evalkit.report.plots.style import (
    BLUE,
    FAINT,
    GREY,
    ORANGE,
    SMALL,
    framed,
    shortened,
    styled,
    text_width,
    widest,
)
from evalkit.report.standings import MOST_COMPARED, Verdicts
from evalkit.scoring.ranks import Standing
from evalkit.stats.significance import LEVEL
from evalkit.study.correlations import Correlation
from evalkit.study.regression import Regression

_WIDTH = 330
_MOST_LABELS = 200
_LOOKS = (BLUE, "o"), (GREY, "s"), (ORANGE, "D")


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    """As plain text, which is several times quicker to draw than a tick for each row."""
    beside = offset_copy(axes.get_yaxis_transform(), axes.get_figure(root=True), -5, 0, "points")
    for row, name in enumerate(names):
        axes.text(0, row, name, size=SMALL, ha="right", va="center_baseline", transform=beside)
    axes.set(ylim=(len(names) - 0.5, -0.5), yticks=[])


@dataclass(frozen=True)
class _Rows:
    """Rows that are drawn alike, each with a name and a value, low and high."""

    kind: str
    names: Sequence[str]
    figures: Floats


def _whiskers(groups: Sequence[_Rows], title: str) -> Figure:
    """The first group is in order of merit. The others, which may be empty, are ruled off."""
    names = [shortened(name) for group in groups for name in group.names]
    figures = np.concatenate([group.figures for group in groups])
    others = sum(bool(group.names) for group in groups[1:])
    with styled([*names, title]):
        left, step = widest(names) + 12, float(np.clip(150 / len(names), 11.5, 22))
        margins = left, 36 + 11 * title.count("\n"), 8 + 12 * others
        figure, axes = framed(max(_WIDTH - left, 170), step * len(names), *margins)
        across, first = axes.get_yaxis_transform(), 0
        axes.hlines(range(len(names)), 0, 1, FAINT, linewidth=0.5, transform=across, zorder=0)
        for group, (colour, marker) in zip(groups, _LOOKS, strict=False):
            if group.names:
                rows, (value, low, high) = first + np.arange(len(group.names)), group.figures.T
                axes.hlines(rows, low, high, colour, linewidth=1.3)
                axes.plot(value, rows, marker, color=colour, markersize=3.8, label=group.kind)
                if first:
                    axes.axhline(first - 0.5, color=GREY, linewidth=0.5, linestyle="--")
                first += len(rows)
        if others:
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderpad=0, handletextpad=0)
        least, most = np.nanmin(figures), np.nanmax(figures)
        margin = (most - least) * 0.05 or 0.05
        axes.set_xlim(least - margin, most + margin)
        _name_rows(axes, names)
        axes.spines["left"].set_visible(False)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.grid(axis="x")
        axes.set_xlabel(title if np.isnan(figures[:, 1]).all() else f"{title}, with 95% interval")
    return figure


def draw_intervals(systems: Sequence[str], standing: Standing) -> Figure:
    scored = standing.scored
    shown = set(scored[: 2 * MOST_COMPARED])
    figures = np.stack([standing.mean, standing.low, standing.high], axis=1)

    def rows(kind: str, chosen: list[int], count: bool = False) -> _Rows:
        chosen = [at for at in chosen if at in shown]
        counts = (f" ({counted(standing.topics[at], 'topic')})" * count for at in chosen)
        return _Rows(
            kind,
            [systems[at] + said for at, said in zip(chosen, counts, strict=True)],
            figures[chosen],
        )

    title = shortened(standing.measure) + " (lower is better)" * (
        standing.higher_is_better is False
    )
    if len(shown) < len(scored):
        title += f" (first {len(shown)} of {len(scored):,})"
    groups = [
        rows("", standing.comparable),
        rows("not ranked: scored on other topics", standing.apart, count=True),
        rows("human writer", standing.writers),
    ]
    return _whiskers(groups, title)


def draw_correlations(rows: Sequence[Correlation], signs: Mapping[str, int]) -> Figure:
    """Of several measures with one judgment, at one level and by one method.

    One on which lower is better agrees with people by a negative correlation, so its sign is
    turned. Those that only describe come last, unranked.
    """

    def drawn(row: Correlation) -> tuple[str, tuple[float, float, float]]:
        if signs[row.metric] < 0:
            return f"{row.metric} (negated)", (-row.value, -row.high, -row.low)
        return row.metric, (row.value, row.low, row.high)

    def group(kind: str, chosen: list[tuple[str, tuple[float, float, float]]]) -> _Rows:
        return _Rows(
            kind, [name for name, _ in chosen], np.reshape([f for _, f in chosen], (-1, 3))
        )

    describing = [row for row in rows if not signs[row.metric]]
    ranked = sorted((drawn(row) for row in rows if row not in describing), key=lambda r: -r[1][0])
    title = f"{shortened(rows[0].judgment)}, {rows[0].level} level\n{rows[0].method_name}"
    return _whiskers([group("", ranked), group("only describes", [*map(drawn, describing)])], title)


def draw_differences(systems: Sequence[str], found: Verdicts, higher_is_better: bool) -> Figure:
    names = [shortened(systems[at]) for at in found.systems]
    step = float(np.clip(300 / len(names), 11, 26))
    side, rows = step * len(names), np.arange(len(names))
    with styled([*names, found.measure]):
        margin = widest(names) + 12
        upright = margin - 12 < step - 1
        right = max(8, 250 - margin - side)
        figure, axes = framed(side, side, margin, 40, 20 if upright else margin, right)
        edges = np.arange(len(names) + 1) - 0.5
        for rule in (axes.hlines, axes.vlines):
            rule(edges, edges[0], edges[-1], FAINT, linewidth=0.6, clip_on=False)
        for sign, marker, colour, word in ((1, "^", BLUE, "better"), (-1, "v", ORANGE, "worse")):
            row, column = np.nonzero(found.signs == (sign if higher_is_better else -sign))
            size, label = min(step / 2, 7), f"row is {word}"
            axes.plot(column, row, marker, color=colour, markersize=size, label=label)
        axes.plot(edges[[0, -1]], edges[[0, -1]], color=GREY, linewidth=0.5)
        _name_rows(axes, names)
        axes.set_xticks(rows, names, rotation=0 if upright else 90, color="black")
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.set_xlim(edges[0], edges[-1])
        axes.spines[:].set_visible(False)
        title = f"{shortened(found.measure)}: p < {LEVEL}, with {found.correction}'s correction"
        figure.legend(loc="lower center", ncols=2, title=title, title_fontsize=SMALL)
    return figure


def draw_scatter(fit: Regression) -> Figure:
    """Judged systems, their line, and its 95% interval for a new system."""
    rows = [row for row in fit.predictions.rows if not np.isnan(row.judged)]
    points = np.array([(row.score, row.judged) for row in rows])
    frame = _WIDTH - 32, 232
    extent = np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    least, most = points.min(axis=0) - 0.1 * extent, points.max(axis=0) + 0.1 * extent
    x = np.linspace(least[0], most[0], 24)
    line, low, high = fit.predict(x)
    names = [shortened(row.system) for row in rows] if len(rows) <= _MOST_LABELS else []
    with styled([*names, fit.metric, fit.judgment]):
        figure, axes = framed(*frame, left=48, bottom=36, top=20)
        axes.fill_between(x, low, high, color=BLUE, alpha=0.07, linewidth=0)
        axes.plot(x, line, color=BLUE, linewidth=0.9, alpha=0.6)
        axes.plot(*points.T, "o", color=BLUE, markersize=4.4, mec="white", mew=0.5)
        axes.set(xlim=(least[0], most[0]), ylim=(least[1], most[1]))
        axes.set(xlabel=shortened(fit.metric), ylabel=shortened(fit.judgment))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        named = _label(axes, (points - least) / (most - least) * frame, names, frame)
        title = counted(len(rows), "system") + (f" ({named} named)" if named < len(rows) else "")
        title += "" if np.isnan(fit.r) else f", Pearson's r = {fit.r:.3f}"
        axes.set_title(title, loc="left", size=SMALL, color=GREY, y=1)
    return figure


def _label(axes: Axes, points: Floats, names: Sequence[str], frame: tuple[float, float]) -> int:
    """Name the points for which there is room, and say how many those are."""
    if not names:
        return 0
    size = SMALL - 1
    widths = np.array(list(map(text_width, names))) * size / SMALL
    centres = place_labels(points, widths, frame)
    placed, lines = np.flatnonzero(~np.isnan(centres[:, 0])), []
    for at in placed.tolist():
        x, y = centres[at] / frame
        axes.text(x, y, names[at], size=size, ha="center", va="center", transform=axes.transAxes)
        half = np.array([widths[at], HEIGHT]) / 2
        nearest = np.clip(points[at], centres[at] - half, centres[at] + half)
        if np.linalg.norm(nearest - points[at]) > NEAR + 2:
            lines.append(np.array([points[at], nearest]) / frame)
    leaders = LineCollection(lines, colors=GREY, linewidths=0.4, transform=axes.transAxes, zorder=1)
    axes.add_collection(leaders, autolim=False)
    return len(placed)
