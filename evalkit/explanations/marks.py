"""From findings to marks on a text, and the words in which every view speaks of them."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
lazy import regex

from evalkit.arrays import Ints
from evalkit.metrics.findings import Claim, Fragment, Passage, Span
from evalkit.rouge.hits import Match, Words
from evalkit.rouge.variants import Variant
from evalkit.text.cleaning.blanks import GLUE
lazy from pyramid.matching import Verdict

LONG_RUN = 3  # words: a shorter fragment is in the source by chance, more often than not
_CONTEXT = 40  # characters of a source, on each side of what was copied from it
_RIGHT_TO_LEFT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"

type Pieces = list[tuple[str, bool]]  # a text, in stretches that are marked or not


def hit_spans(words: Words, units: Ints, metric: Variant) -> list[Span]:
    """An n-gram is one stretch. The words of any other unit may lie far apart."""
    first, last = units.T if metric.n > 1 else [units.ravel()] * 2
    return list(zip(words.spans[first, 0].tolist(), words.spans[last, 1].tolist(), strict=True))


def peer_spans(matches: Sequence[Match]) -> list[Span]:
    """Wherever the peer matches any model."""
    return [*hit_spans(match.peer, match.in_peer, match.metric) for match in matches]


def pieces(text: str, spans: Iterable[Span]) -> Pieces:
    """The whole text. Spans that overlap or touch run together."""
    inside = np.zeros(len(text) + 2, bool)
    for start, end in spans:
        inside[1 + start : 1 + end] = True
    edges = [0, *np.flatnonzero(inside[1:] != inside[:-1]).tolist(), len(text)]
    stretches = [(text[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1)]
    return [stretch for stretch in stretches if stretch[0]]


def copied_from(source: int, text: str, fragments: Iterable[Fragment]) -> Pieces:
    """The long runs that come from a source, less what lies far from any. There may be none."""
    origins = (one.origin for one in fragments if one.words >= LONG_RUN)
    if not (spans := [origin.span for origin in origins if origin.source == source]):
        return []
    found = pieces(text, spans)
    for at, (stretch, marked) in enumerate(found):
        head, tail = _CONTEXT * (at > 0), _CONTEXT * (at < len(found) - 1)
        if not marked and len(stretch) > 3 * _CONTEXT:
            kept = (
                stretch[:head].rsplit(" ", 1)[0],
                stretch[len(stretch) - tail :].split(" ", 1)[-1],
            )
            found[at] = " … ".join(kept), False
    return found


def passages_of(claim: Claim) -> Sequence[Passage]:
    """All its evidence, or only the nearest passage if it is not supported."""
    return claim.evidence if claim.supported else claim.evidence[:1]


def claim_pieces(peer: str, claim: Claim) -> Pieces:
    """A sentence, with its names and numbers marked if no source has them."""
    start, end = claim.span
    return pieces(peer[start:end], [(a - start, b - start) for a, b in claim.unsourced])


def single_spaced(text: str) -> str:
    """Without the runs of blanks that cleaning leaves in place of markers."""
    return re.sub(r"\s+", lambda run: "\n" if "\n" in run[0] else " ", text.replace(GLUE, ""))


def quoted(text: str, span: Span) -> str:
    return " ".join(single_spaced(text[slice(*span)]).split())


def direction(text: str) -> str:
    """Most letters decide. A browser's own rule takes the first, which may begin a Latin name."""
    backwards = len(regex.findall(_RIGHT_TO_LEFT, text))
    return "rtl" if 2 * backwards > sum(map(str.isalpha, text)) else "ltr"


def hundredths(probability: float) -> int:
    """Never rounded up to a whole tenth, which may be the threshold that it fell short of."""
    nearest = round(100 * probability)
    return nearest - (nearest % 10 == 0 and probability < nearest / 100)


def chance(probability: float) -> str:
    return f"{hundredths(probability) / 100:.2f}"


def said(verdict: Verdict) -> str:
    word = "found" if verdict.found else "missed"
    return word if verdict.probability is None else f"{word:6} {chance(verdict.probability)}"


def expressions(verdicts: Sequence[Verdict], peer: str) -> list[str]:
    """The words of the peer in which the methods found an SCU, less those within others."""
    spans = dict.fromkeys(verdict.span for verdict in verdicts if verdict.found and verdict.span)
    return [
        quoted(peer, span)
        for span in spans
        if not any(a <= span[0] and span[1] <= b and (a, b) != span for a, b in spans)
    ]
