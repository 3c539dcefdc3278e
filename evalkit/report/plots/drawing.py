"""The figures. Shapes tell things apart, so that they survive printing in grey."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from evalkit.arrays import Bools, Floats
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
from evalkit.report.standings import MOST_COMPARED, SIGNIFICANT, Verdicts
from evalkit.scoring.ranks import Standing
from evalkit.study.correlations import Correlation
from evalkit.study.regression import Regression

_WIDTH = 330
_MOST_LABELS = 200


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    """As plain text, which is several times quicker to draw than a tick for each row."""
    beside = offset_copy(axes.get_yaxis_transform(), axes.get_figure(root=True), -5, 0, "points")
    for row, name in enumerate(names):
        axes.text(0, row, name, size=SMALL, ha="right", va="center_baseline", transform=beside)
    axes.set(ylim=(len(names) - 0.5, -0.5), yticks=[])


def _whiskers(names: Sequence[str], figures: Floats, apart: Bools, title: str) -> Figure:
    """A row for each name, of value, low and high. Rows that are `apart` are human writers."""
    names = list(map(shortened, names))
    left, step = widest(names) + 12, float(np.clip(150 / len(names), 11.5, 22))
    top = 22 if apart.any() else 8
    figure, axes = framed(
        max(_WIDTH - left, 170), step * len(names), left, 36 + 11 * title.count("\n"), top
    )
    rows = np.arange(len(names))
    across = axes.get_yaxis_transform()
    axes.hlines(rows, 0, 1, FAINT, linewidth=0.5, transform=across, zorder=0)
    for these, colour, marker, kind in (
        (~apart, BLUE, "o", "system"),
        (apart, ORANGE, "D", "human writer"),
    ):
        if these.any():
            value, low, high = figures[these].T
            axes.hlines(rows[these], low, high, colour, linewidth=1.3)
            axes.plot(value, rows[these], marker, color=colour, markersize=3.8, label=kind)
    if apart.any():
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderpad=0, handletextpad=0)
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
    shown = scored[: 2 * MOST_COMPARED]
    figures = np.stack([standing.mean, standing.low, standing.high], axis=1)[shown]
    title = shortened(standing.measure)
    if len(shown) < len(scored):
        title += f" (best {len(shown)} of {len(scored):,})"
    with styled():
        return _whiskers([systems[at] for at in shown], figures, standing.is_author[shown], title)


def draw_correlations(rows: Sequence[Correlation]) -> Figure:
    """Of several metrics with one judgment, at one level and by one method."""
    rows = sorted(rows, key=lambda row: -row.value)
    figures = np.array([(row.value, row.low, row.high) for row in rows])
    names, one = [row.metric for row in rows], rows[0]
    title = f"{shortened(one.judgment)}, {one.level} level\n{one.method.capitalize()}"
    with styled():
        return _whiskers(names, figures, np.zeros(len(rows), bool), title)


def draw_differences(systems: Sequence[str], found: Verdicts) -> Figure:
    names = [shortened(systems[at]) for at in found.systems]
    step = float(np.clip(300 / len(names), 11, 26))
    side, rows = step * len(names), np.arange(len(names))
    with styled():
        margin = widest(names) + 12
        upright = margin - 12 < step - 1
        right = max(8, 250 - margin - side)
        figure, axes = framed(side, side, margin, 40, 20 if upright else margin, right)
        edges = np.arange(len(names) + 1) - 0.5
        for rule in (axes.hlines, axes.vlines):
            rule(edges, edges[0], edges[-1], FAINT, linewidth=0.6, clip_on=False)
        for sign, marker, colour, word in ((1, "^", BLUE, "higher"), (-1, "v", ORANGE, "lower")):
            row, column = np.nonzero(found.signs == sign)
            size, label = min(step / 2, 7), f"row is {word}"
            axes.plot(column, row, marker, color=colour, markersize=size, label=label)
        axes.plot(edges[[0, -1]], edges[[0, -1]], color=GREY, linewidth=0.5)
        _name_rows(axes, names)
        axes.set_xticks(rows, names, rotation=0 if upright else 90, color="black")
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.set_xlim(edges[0], edges[-1])
        axes.spines[:].set_visible(False)
        title = f"{shortened(found.measure)}: p < {SIGNIFICANT}, with Holm's correction"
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
    with styled():
        figure, axes = framed(*frame, left=48, bottom=36, top=20)
        axes.fill_between(x, low, high, color=BLUE, alpha=0.07, linewidth=0)
        axes.plot(x, line, color=BLUE, linewidth=0.9, alpha=0.6)
        axes.plot(*points.T, "o", color=BLUE, markersize=4.4, mec="white", mew=0.5)
        axes.set(xlim=(least[0], most[0]), ylim=(least[1], most[1]))
        axes.set(xlabel=shortened(fit.metric), ylabel=shortened(fit.judgment))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        names = [shortened(row.system) for row in rows] if len(rows) <= _MOST_LABELS else []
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
