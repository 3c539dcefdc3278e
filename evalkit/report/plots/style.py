"""The look of every plot, its margins, and how it is saved."""

import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib.style
from lxml import etree
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from evalkit.errors import InputError, notify
from evalkit.output import replacing
from evalkit.tables import escape

INK, GREY, FAINT, BLUE, ORANGE = "#1c2430", "#5b6675", "#e6e9ee", "#1f5fae", "#b4530a"
SMALL = 8  # points, the unit of every length in these plots

_FORMS = ("svg", "png", "pdf")
_LONGEST_NAME = 40
_STYLE = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,  # a `$` in a name is no formula
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": FAINT,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "legend.fontsize": SMALL,
    "legend.frameon": False,
    "savefig.dpi": 300,
    "svg.fonttype": "none",  # text stays text, in any script
    "svg.hashsalt": "evalkit",  # the same plot is the same file
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}


@contextmanager
def styled(salt: str = "evalkit") -> Iterator[None]:
    style = matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": salt}])
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        yield


def shortened(name: str) -> str:
    """A name on one line. A long one keeps both ends, since runs often differ at the end."""
    name = escape(name, "table").encode(errors="replace").decode()
    name, half = re.sub("[\ufffe\uffff]", "?", name), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def text_width(text: str) -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=SMALL), False)[0]


def widest(texts: Iterable[str]) -> float:
    return max(map(text_width, texts))


def framed(
    width: float, height: float, left: float, bottom: float, top: float = 8, right: float = 14
) -> tuple[Figure, Axes]:
    """Axes of a known size, in fixed margins: labels can be placed before anything is drawn."""
    across, down = left + width + right, bottom + height + top
    figure = Figure((across / 72, down / 72))
    return figure, figure.add_axes((left / across, bottom / down, width / across, height / down))


def form_of(path: str | os.PathLike[str]) -> str:
    if (form := Path(path).suffix[1:].lower()) not in _FORMS:
        raise InputError(f"{path} does not say which format to draw: end it in .svg, .png or .pdf")
    return form


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    form = form_of(path)
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}[form]
    with styled(), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        with replacing(path, binary=True) as file:
            figure.savefig(file, format=form, metadata=undated)
    if form != "svg" and any("Glyph" in str(warning.message) for warning in caught):
        notify(f"the plots' font lacks some letters of the names in {path}: SVG can show them")


def inline_svg(figure: Figure, name: str, description: str) -> str:
    """An element for a page. No id or style of it may touch the page's other plots."""
    drawn = io.BytesIO()
    with styled(salt=name):
        figure.savefig(drawn, format="svg", transparent=True)
    svg = etree.fromstring(drawn.getvalue())
    etree.strip_elements(svg, "{*}metadata", "{*}style", etree.Comment)
    for group in svg.iter("{*}g"):
        group.attrib.pop("id", "")
    etree.cleanup_namespaces(svg)
    svg.attrib.update({"role": "img", "aria-label": description})
    return etree.tostring(svg, encoding="unicode")
