"""An explanation as plain text. Brackets carry the marks, and colour only repeats them."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator

import click
from tabulate import tabulate

from evalkit.explanations.explanation import Explanation
from evalkit.explanations.marks import (
    HOW_FOUND,
    how_counted,
    peer_pieces,
    pieces,
    scu_methods,
    support,
    unit_name,
    verdict,
)
from evalkit.scoring.metrics import measures_of
from evalkit.tables import escape

# Stand-ins as wide as the brackets. `escape` leaves no control character in a user's text.
_OPEN, _CLOSE = "\1", "\2"
_COLUMNS = {"SoftPan": 11, "AutoPan": 7}


def explanation_text(explanation: Explanation, mark: str | None, width: int, colour: bool) -> str:
    def heading(title: str) -> str:
        return click.style(_plain(title), bold=True) if colour else _plain(title)

    matches = explanation.marking(mark)
    blocks = [heading(f"System {explanation.system} on topic {explanation.topic}")]
    blocks.append(_scores(explanation))
    title = f"Peer, with its hits of {matches[0].metric.name} in brackets" if matches else "Peer"
    blocks.append(f"{heading(title)}\n{_marked(peer_pieces(explanation, matches), width, colour)}")
    for match in matches:
        found = f"{match.hits:,} of {match.model_units:,} {unit_name(match.metric)}"
        text = _marked(pieces(match.model, match.in_model, match.metric), width, colour)
        blocks.append(f"{heading(f'Model {match.author}: {found}')}\n{text}")
    notes = [how_counted(explanation.settings)] if matches else []
    if explanation.scus:
        blocks.append("\n".join([heading("SCUs, heaviest first"), *_scus(explanation, width)]))
        notes += map(HOW_FOUND.__getitem__, scu_methods(explanation.settings))
    return "\n\n".join([*blocks, *(textwrap.fill(note, width) for note in notes)])


def _plain(text: str) -> str:
    return escape(text, "table")


def _scores(explanation: Explanation) -> str:
    def shown(measure: str) -> str:
        return "" if math.isnan(value := explanation.scores[measure]) else f"{value:.4f}"

    rows = [
        [
            name,
            *map(shown, measures_of(name)),
            *(f"{match.hits:,}/{match.model_units:,}" for match in matches[:6]),
        ]
        for name, matches in explanation.matches.items()
    ]
    authors = [_plain(match.author) for match in explanation.marking(None)[:6]]
    heads = ["metric", "recall", "precision", "F", *(f"hits in {author}" for author in authors)]
    aligned = ["left", *["right"] * (len(heads) - 1)]
    blocks = [tabulate(rows, heads, disable_numparse=True, colalign=aligned)] if rows else []
    if by_pyramid := [name for name in explanation.settings.pyramid_metrics if shown(name)]:
        blocks.append(", ".join(f"{name} {shown(name)}" for name in by_pyramid))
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


def _scus(explanation: Explanation, width: int) -> Iterator[str]:
    methods = scu_methods(explanation.settings)

    def lead(weight: object, cells: Iterable[str]) -> str:
        padded = (f"{cell:{_COLUMNS[method]}}" for method, cell in zip(methods, cells, strict=True))
        return "  ".join([f"{weight:>6}", *padded, ""])

    yield lead("weight", methods) + "SCU"
    for scu in explanation.scus:
        first = lead(scu.weight, [verdict(scu, method) for method in methods])
        hanging, label = " " * len(first), _plain(" ".join(scu.label.split())) or "(no label)"
        yield textwrap.fill(label, width, initial_indent=first, subsequent_indent=hanging)
        if words := _plain(support(scu, methods, explanation.peer.text)):
            hanging += "> "
            yield textwrap.fill(words, width, initial_indent=hanging, subsequent_indent=hanging)
