"""An explanation as plain text. Brackets carry the marks, and colour only repeats them."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import click
from tabulate import tabulate

from evalkit.explanations.marks import Pieces, single_spaced
from evalkit.explanations.shown import Shown
from evalkit.tables import escape

# Stand-ins as wide as the brackets. `escape` leaves no control character in a user's text.
_OPEN, _CLOSE = "\1", "\2"


@dataclass(frozen=True)
class _Pen:
    width: int
    colour: bool

    def block(self, title: str, lines: Iterable[str] = ()) -> str:
        heading = click.style(_plain(title), bold=True) if self.colour else _plain(title)
        return "\n".join([heading, *lines])

    def hanging(self, lead: str, text: str, later: str | None = None) -> str:
        """Text that is escaped already, wrapped to the right of `lead`."""
        indents = {"initial_indent": lead, "subsequent_indent": later or " " * len(lead)}
        return textwrap.fill(text, self.width, break_on_hyphens=False, **indents)  # type: ignore[arg-type]

    def quote(self, indent: int, text: str) -> str:
        return self.hanging(lead := " " * indent + "> ", _tidy(text), lead)

    def marked(self, stretches: Pieces, lead: str = "  ", colour: str = "green") -> str:
        def bracketed(hit: re.Match[str]) -> str:
            return (
                click.style(f"[{hit[1]}]", fg=colour, bold=True) if self.colour else f"[{hit[1]}]"
            )

        text = "".join(
            _OPEN + _tidy(stretch) + _CLOSE if marked else _tidy(stretch)
            for stretch, marked in stretches
        )
        lines = [line.strip() for line in text.split("\n") if line.strip()] or ["(empty)"]
        wrapped = (self.hanging(" " * len(lead) if at else lead, t) for at, t in enumerate(lines))
        return re.sub(f"{_OPEN}(.*?){_CLOSE}", bracketed, "\n".join(wrapped), flags=re.DOTALL)


def explanation_text(shown: Shown, width: int, colour: bool) -> str:
    pen = _Pen(width, colour)
    blocks = [pen.block(shown.title), _hits(shown), "\n".join(_scores(shown, pen))]
    for (title, peer), others in shown.texts:
        title += " in brackets" * any(marked for _, marked in peer)
        blocks += [pen.block(head, [pen.marked(text)]) for head, text in [(title, peer), *others]]
    if shown.found.claims:
        title = "Is each sentence supported? In brackets: names and numbers that no source has"
        blocks.append(pen.block(title, _claims(shown, pen)))
    if shown.found.scus:
        title = "SCUs (pieces of content), by weight (how many models have them)"
        blocks.append(pen.block(title, _scus(shown, pen)))
    blocks += [pen.hanging("", _plain(note)) for note in shown.found.notes.values()]
    return "\n\n".join(filter(None, blocks))


def _plain(text: str) -> str:
    return escape(text, "table")


def _tidy(stretch: str) -> str:
    return "\n".join(map(_plain, single_spaced(stretch).split("\n")))


def _hits(shown: Shown) -> str:
    if not (rows := [list(map(_plain, row)) for row in shown.hits]):
        return ""
    aligned = ["left", *["right"] * (len(rows[0]) - 1)]
    return tabulate(rows[1:], rows[0], disable_numparse=True, colalign=aligned)


def _scores(shown: Shown, pen: _Pen) -> Iterator[str]:
    rows = [list(map(_plain, row)) for row in shown.scores]
    names, figures = (max((len(row[at]) for row in rows), default=0) for at in (0, 1))
    for name, figure, about in rows:
        lead = f"{name:{names}}  {figure:>{figures}}"
        yield pen.hanging(f"{lead}  ", about.strip()) or lead


def _claims(shown: Shown, pen: _Pen) -> Iterator[str]:
    for verdict, sentence, role, passages in shown.claims:
        yield pen.marked(sentence, lead := f"  {verdict}  ", "red")
        for passage in passages:
            yield pen.quote(len(lead), f"{role}: {passage}")


def _scus(shown: Shown, pen: _Pen) -> Iterator[str]:
    methods, rows = shown.found.verdicts, shown.scus
    widths = [max(len(name), *(len(row[2][at]) for row in rows)) for at, name in enumerate(methods)]

    def lead(weight: object, cells: Iterable[str]) -> str:
        return "  ".join([f"{weight:>6}", *map(str.ljust, cells, widths, strict=True), ""])

    yield lead("weight", map(_plain, methods)) + "SCU"
    for weight, label, verdicts, expressions in rows:
        yield pen.hanging(first := lead(weight, verdicts), _plain(label))
        yield from (pen.quote(len(first), words) for words in expressions)
