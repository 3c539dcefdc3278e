"""The look of every plot, its margins, and how it is saved."""

import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from evalkit.errors import InputError
from evalkit.output import replacing
from evalkit.report.plots.fonts import beyond_own_font, families_for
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
}
_TRUETYPE: Any = {"pdf.fonttype": 42, "ps.fonttype": 42}  # publishers refuse Type 3 fonts


class PaperFigure(Figure):
    """A figure that a notebook shows without pyplot, and that is never saved with Type 3 fonts."""

    def savefig(self, fname: Any, *args: Any, **kwargs: Any) -> None:
        # PdfPages writes its fonts when it is closed, under the user's settings of that moment.
        is_page = hasattr(fname, "get_pagecount")
        form = kwargs.get("format") or Path(str(getattr(fname, "name", fname))).suffix[1:].lower()
        outlined: Sequence[Artist]
        if is_page and matplotlib.rcParams["pdf.fonttype"] == 3:
            outlined = self.findobj(Text)
        else:
            outlined = self.findobj(_needs_other_fonts) if form in ("pdf", "ps", "eps") else []
        with ExitStack() as stack:
            stack.enter_context(matplotlib.rc_context({} if is_page else _TRUETYPE))
            for text in outlined:  # any effect makes matplotlib draw outlines, in place of letters
                stack.callback(text.set_path_effects, text.get_path_effects())
                text.set_path_effects(text.get_path_effects() or [Normal()])
            super().savefig(fname, *args, **kwargs)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(drawn := io.BytesIO(), format="png", dpi=240)
        return drawn.getvalue(), {"width": round(120 * self.get_figwidth())}


def _needs_other_fonts(artist: Artist) -> bool:
    """Matplotlib would embed an OpenType font as if it were TrueType, which readers may refuse."""
    return isinstance(artist, Text) and bool(beyond_own_font([artist.get_text()]))


@contextmanager
def styled(texts: Iterable[str] = ()) -> Iterator[None]:
    """Within this, plots have our look, in fonts that can draw these texts."""
    style = matplotlib.style.context(["default", _STYLE | {"font.family": families_for(texts)}])
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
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
    figure = PaperFigure((across / 72, down / 72))
    return figure, figure.add_axes((left / across, bottom / down, width / across, height / down))


def form_of(path: str | os.PathLike[str]) -> str:
    if (form := Path(path).suffix[1:].lower()) not in _FORMS:
        raise InputError(f"{path} does not say which format to draw: end it in .svg, .png or .pdf")
    return form


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    form = form_of(path)
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}[form]
    with styled(), replacing(path, binary=True) as file:
        figure.savefig(file, format=form, metadata=undated)
