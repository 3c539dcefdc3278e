import subprocess
import sys
import warnings
from itertools import combinations

import matplotlib
import numpy as np
import pandas as pd
import pytest
from lxml import etree
from matplotlib.backends.backend_pdf import PdfPages

import evalkit
from evalkit import (
    plot_correlations,
    plot_differences,
    plot_intervals,
    plot_scatter,
)
from evalkit.report.plots.labels import HEIGHT, place_labels

NAMES = ["$a_b$", "<b>&", "_third", "系统"]


def table(names=NAMES, **columns):
    """Twelve topics. Each column is given as the systems' means."""
    rows = [
        {"system": name, "topic": topic}
        | {column: means[at] + (topic + at) % 2 * 0.02 - 0.01 for column, means in columns.items()}
        for at, name in enumerate(names)
        for topic in range(12)
    ]
    return pd.DataFrame(rows)


SCORES = table(good=[0.1, 0.2, 0.4, 0.4], poor=[0.3, 0.1, 0.2, 0.2])
HUMAN = table(content=[1.2, 1.4, 1.8, 1.8])


def labels(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_intervals_are_those_of_the_scores(fixtures):
    scores = evalkit.score(peers=fixtures / "peers", models=fixtures / "models", seed=7)
    means = scores.means().sort_values("rouge-2-r", ascending=False)
    figure = plot_intervals(scores, "rouge-2-r")
    assert labels(figure) == list(means["system"])
    ends = np.array(figure.axes[0].collections[1].get_segments())[:, :, 0]
    assert ends == pytest.approx(means[["rouge-2-r-low", "rouge-2-r-high"]].to_numpy())


def test_the_grid_marks_the_pairs_that_differ():
    figure = plot_differences(SCORES, "good")
    assert labels(figure) == ["_third", "系统", "<b>&", "$a_b$"]
    higher, lower = ({*map(tuple, line.get_xydata())} for line in figure.axes[0].lines[:2])
    assert lower == {*combinations(range(4), 2)} - {(0, 1)}
    assert higher == {(row, column) for column, row in lower}


def test_the_scatter_has_the_line_and_every_name():
    figure = plot_scatter(SCORES, HUMAN, "good")
    x, y = figure.axes[0].lines[0].get_data()
    assert y == pytest.approx(1 + 2 * x)
    assert labels(figure) == ["$a_b$", "<b>&", "_third", "系统"]


def test_correlations_are_ranked():
    figure = plot_correlations(SCORES[["system", "topic", "poor", "good"]], HUMAN)
    assert labels(figure) == ["good", "poor"]
    assert figure.axes[0].lines[0].get_xdata()[0] == pytest.approx(1)


def test_labels_cover_neither_points_nor_each_other():
    points = np.random.default_rng(0).normal([150, 115], 30, (35, 2))
    centres = place_labels(points, np.full(35, 20.0), (300, 230))
    assert not np.isnan(centres).any()
    assert all((abs(a - b) >= [20, HEIGHT]).any() for a, b in combinations(centres, 2))
    assert (abs(centres[:, None] - points) > [10, HEIGHT / 2]).any(axis=2).all()


def test_lower_is_better_ranks_the_other_way_and_a_description_not_at_all():
    def errors(peer):
        return {"errors": int(peer), "size": int(peer), "good": -int(peer) % 7}

    errors.higher_is_better = {"errors": False, "size": None}
    peers = {
        name: [str(at * 3 + topic % 2) for topic in range(12)] for at, name in enumerate("cab")
    }
    scores = evalkit.score(peers=peers, metrics=[errors])
    assert labels(plot_intervals(scores, "errors")) == list("cab")
    grid = plot_differences(scores, "errors")
    better = grid.axes[0].lines[0]
    assert (labels(grid), better.get_label()) == (list("cab"), "row is better")
    assert {*map(tuple, better.get_xydata())} == {(1, 0), (2, 0), (2, 1)}
    human = pd.DataFrame({"system": list("cab"), "liked": [3, 2, 1]})
    figure = plot_correlations(scores, human)
    assert labels(figure) == ["errors (negated)", "good", "size"]
    assert figure.axes[0].lines[0].get_xdata()[0] == pytest.approx(1)


def test_a_system_with_other_topics_is_drawn_apart():
    figure = plot_intervals(SCORES[(SCORES["system"] != "_third") | (SCORES["topic"] < 7)], "good")
    assert labels(figure) == ["系统", "<b>&", "$a_b$", "_third (7 topics)"]


def test_names_stay_text_in_svg(tmp_path):
    plot_intervals(SCORES, "good", output=tmp_path / "a.svg")
    assert {text.text for text in etree.parse(tmp_path / "a.svg").iter("{*}text")} > set(NAMES)


def test_an_installed_font_draws_what_the_usual_one_lacks(tmp_path):
    """Matplotlib comes with STIX, which has these letters, and no font has U+3134A."""
    with warnings.catch_warnings(action="error"):  # as matplotlib warns of each glyph that it lacks
        figure = plot_intervals(table(["\U0001d49c", "b"], good=[0.1, 0.2]))
        figure.savefig(tmp_path / "a.png")
    with pytest.warns(evalkit.Notice, match="no installed font has"):
        plot_intervals(table(["\U0003134a", "b"], good=[0.1, 0.2]))


def test_however_a_figure_is_saved_it_has_no_type_3_fonts(tmp_path):
    figure = plot_intervals(table("abcd", good=[0.1, 0.2, 0.4, 0.5]))
    figure.savefig(tmp_path / "a.pdf")
    with PdfPages(tmp_path / "b.pdf") as pages:
        pages.savefig(figure)
    one, book = ((tmp_path / name).read_bytes() for name in ("a.pdf", "b.pdf"))
    assert b"/FontFile2" in one
    assert b"/Type3" not in one + book
    assert matplotlib.rcParams["pdf.fonttype"] == 3


def test_a_notebook_can_show_a_figure_without_pyplot():
    picture, _ = plot_intervals(table("ab", good=[0.1, 0.2]))._repr_png_()
    assert picture.startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("kind", "suffix", "start"),
    [
        ("intervals", "svg", b"<?xml"),
        ("differences", "pdf", b"%PDF"),
        ("scatter", "png", b"\x89PNG"),
        ("correlations", "pdf", b"%PDF"),
    ],
)
def test_the_command_writes_the_same_file_each_time(run, tmp_path, kind, suffix, start):
    table("abcd", good=[0.1, 0.2, 0.4, 0.5]).to_csv(scores := tmp_path / "s.csv", index=False)
    table("abcd", content=[1, 3, 2, 4]).to_csv(human := tmp_path / "h.csv", index=False)
    more = ["--human", human] if kind in ("scatter", "correlations") else []
    files = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    for file in files:
        run("plot", kind, scores, *more, "-o", file)
    assert files[0].read_bytes().startswith(start)
    assert files[0].read_bytes() == files[1].read_bytes()
    assert b"/Type3" not in files[0].read_bytes()


def test_mistakes_are_named(tmp_path):
    with pytest.raises(evalkit.InputError, match=r"end it in \.svg"):
        plot_intervals(SCORES, output=tmp_path / "plot.doc")
    with pytest.raises(evalkit.InputError, match="no measure 'best': choose from good, poor"):
        plot_intervals(SCORES, "best")
    with pytest.raises(evalkit.InputError, match="nothing to test"):
        plot_differences(SCORES[SCORES["topic"] == 0])


@pytest.mark.parametrize("command", [["score"], ["explain", "--topic=bees", "--system=lead"]])
def test_scoring_loads_neither_plots_nor_templates(fixtures, command):
    paths = ["--peers", fixtures / "peers", "--models", fixtures / "models"]
    line = [sys.executable, "-X", "importtime", "-m", "evalkit", *command, *paths]
    imports = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imports
    assert "matplotlib" not in imports
    assert "jinja2" not in imports
