"""An explanation as plain text. Brackets carry the marks, and colour only repeats them."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence

import click
from tabulate import tabulate

from evalkit.explanations.marks import peer_pieces, pieces, said, support
from evalkit.metrics.findings import Findings
from evalkit.metrics.protocol import Measure
from evalkit.rouge.hits import Match, Words
from evalkit.tables import escape

# Stand-ins as wide as the brackets. `escape` leaves no control character in a user's text.
_OPEN, _CLOSE = "\1", "\2"


def explanation_text(
    title: str,
    found: Findings,
    peer: Words,
    measures: Sequence[Measure],
    matches: Sequence[Match],
    width: int,
    colour: bool,
) -> str:
    def heading(title: str) -> str:
        return click.style(_plain(title), bold=True) if colour else _plain(title)

    blocks = [heading(title), _scores(found, measures)]
    title = f"Peer, with its hits of {matches[0].metric.name} in brackets" if matches else "Peer"
    blocks.append(f"{heading(title)}\n{_marked(peer_pieces(peer, matches), width, colour)}")
    for match in matches:
        hits = f"{match.hits:,} of {match.model_units:,} {match.metric.units}"
        text = _marked(pieces(match.model, match.in_model, match.metric), width, colour)
        blocks.append(f"{heading(f'Model {match.author}: {hits}')}\n{text}")
    if found.scus:
        blocks.append("\n".join([heading("SCUs, heaviest first"), *_scus(found, peer.text, width)]))
    return "\n\n".join([*blocks, *(textwrap.fill(note, width) for note in found.notes.values())])


def _plain(text: str) -> str:
    return escape(text, "table")


def _scores(found: Findings, measures: Sequence[Measure]) -> str:
    shown = {name: f"{value:.4f}" for name, value in found.scores.items() if not math.isnan(value)}
    rows = [
        [
            name,
            *(shown.get(one.name, "") for one in measures if one.metric == name),
            *(f"{match.hits:,}/{match.model_units:,}" for match in matches[:6]),
        ]
        for name, matches in found.matches.items()
    ]
    authors = [_plain(match.author) for match in next(iter(found.matches.values()), [])[:6]]
    heads = ["metric", "recall", "precision", "F", *(f"hits in {author}" for author in authors)]
    aligned = ["left", *["right"] * (len(heads) - 1)]
    blocks = [tabulate(rows, heads, disable_numparse=True, colalign=aligned)] if rows else []
    others = [one.name for one in measures if one.metric not in found.matches and one.name in shown]
    if others:
        blocks.append(", ".join(f"{_plain(name)} {shown[name]}" for name in others))
    return "\n\n".join(blocks)


def _marked(stretches: Iterable[tuple[str, bool]], width: int, colour: bool) -> str:
    text = "".join(
        _OPEN + _tidy(stretch) + _CLOSE if marked else _tidy(stretch)
        for stretch, marked in stretches
    )
    lines = [line.strip() for line in text.split("\n") if line.strip()] or ["(empty)"]
    indents = {"initial_indent": "  ", "subsequent_indent": "  "}
    wrapper = textwrap.TextWrapper(width, break_on_hyphens=False, **indents)  # type: ignore[arg-type]
    return re.sub(
        f"{_OPEN}(.*?){_CLOSE}",
        lambda hit: click.style(f"[{hit[1]}]", fg="green", bold=True) if colour else f"[{hit[1]}]",
        "\n".join(map(wrapper.fill, lines)),
        flags=re.DOTALL,
    )


def _tidy(stretch: str) -> str:
    return "\n".join(map(_plain, re.sub(r"[^\S\n]+", " ", stretch).split("\n")))


def _scus(found: Findings, peer: str, width: int) -> Iterator[str]:
    widths = [max(len(method), len(said(own[0]))) for method, own in found.verdicts.items()]

    def lead(weight: object, cells: Iterable[str]) -> str:
        return "  ".join([f"{weight:>6}", *map(str.ljust, cells, widths, strict=True), ""])

    yield lead("weight", found.verdicts) + "SCU"
    for scu, *verdicts in zip(found.scus, *found.verdicts.values(), strict=True):
        first = lead(scu.weight, map(said, verdicts))
        hanging, label = " " * len(first), _plain(" ".join(scu.label.split())) or "(no label)"
        yield textwrap.fill(label, width, initial_indent=first, subsequent_indent=hanging)
        if words := _plain(support(verdicts, peer)):
            hanging += "> "
            yield textwrap.fill(words, width, initial_indent=hanging, subsequent_indent=hanging)
