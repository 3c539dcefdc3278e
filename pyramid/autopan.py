"""AutoPan (Fuentes et al., 2005): an SCU is found where a window holds nearly all of its stems."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

from pyramid.assignment import Window, assign
from pyramid.language import Language
from pyramid.manual import ratio
from pyramid.scus import Pyramid, Span

THRESHOLD = 0.9
_STRETCH = 10  # a window is at most this many times as long as the variant has stems


@dataclass(frozen=True)
class AutoPanScore:
    """The original and modified scores. Each window's `scu` is a place in `Pyramid.scus`."""

    autopan1: float
    autopan2: float
    windows: list[Window]


class AutoPan:
    """A pyramid, prepared for matching peers."""

    def __init__(self, pyramid: Pyramid, language: Language, threshold: float = THRESHOLD) -> None:
        self._pyramid, self._language = pyramid, language
        self._weights = [scu.weight for scu in pyramid.scus]
        self._variants: list[tuple[int, frozenset[str], int]] = []
        self._contributor_stems = 0
        # As typed: in floating point, 0.58 × 50 is less than 29.
        above, below = Fraction(str(threshold)).as_integer_ratio()
        for place, scu in enumerate(pyramid.scus):
            variants = [self._stems(variant) for variant in scu.variants]
            self._contributor_stems += sum(map(len, variants[1:]))
            # A built label repeats the words of other units, whose matches it would take away.
            for stems in dict.fromkeys(map(frozenset, filter(None, variants[scu.is_built :]))):
                needed = min(len(stems) * above // below + 1, len(stems))
                self._variants.append((place, stems, needed))

    def score(self, peer: str) -> AutoPanScore:
        stems = self._stems(peer)
        windows = assign(self.windows(stems))
        observed = sum(self._weights[window.scu] for window in windows)
        units = int(ratio(len(stems) * self._pyramid.total_weight, self._contributor_stems) + 0.5)
        return AutoPanScore(
            ratio(observed, self._pyramid.max_weight(max(units, len(windows)))),
            ratio(observed, self._pyramid.ideal_weight),
            windows,
        )

    def spans(self, peer: str, windows: Sequence[Window]) -> dict[int, Span]:
        """The characters that each matched SCU's window covers."""
        tokens = zip(self._language.words(peer), self._language.spans(peer), strict=True)
        places = [span for word, span in tokens if word not in self._language.stop_words]
        return {one.scu: (places[one.start][0], places[one.end - 1][1]) for one in windows}

    def windows(self, stems: Sequence[str]) -> list[Window]:
        """Every match of the peer's stems that holds no smaller match of the same worth."""
        places = defaultdict(list)
        for at, stem in enumerate(stems):
            places[stem].append(at)
        present = frozenset(places)
        found: dict[int, set[tuple[int, int, int]]] = defaultdict(set)
        for scu, variant, needed in self._variants:
            if len(shared := variant & present) >= needed:
                hits = sorted(chain.from_iterable(map(places.__getitem__, shared)))
                found[scu].update(_matches(stems, hits, needed, _STRETCH * len(variant)))
        # Of equal totals, the one with less weight wins: it rests on more stems. So the score
        # never hangs on the order of the SCUs.
        scale = sum(self._weights[scu] for scu in found) + 1
        return [
            Window(end, start, scu, self._weights[scu] * (matched * scale - 1))
            for scu, matches in found.items()
            for end, start, matched in _undominated(matches)
        ]

    def _stems(self, text: str) -> list[str]:
        stem, stop_words = self._language.stem, self._language.stop_words
        return [stem(word) for word in self._language.words(text) if word not in stop_words]


def _matches(
    stems: Sequence[str], hits: Sequence[int], needed: int, longest: int
) -> Iterator[tuple[int, int, int]]:
    """The windows that would lose a stem if either end moved in: (end, -start, -stems matched).

    The signs make them sort with each window before those that hold it.
    """
    for first, start in enumerate(hits):
        seen: set[str] = set()
        for at in hits[first : first + longest]:
            if at - start >= longest or (seen and stems[at] == stems[start]):
                break
            if stems[at] not in seen:
                seen.add(stems[at])
                if len(seen) >= needed:
                    yield at + 1, -start, -len(seen)
        else:
            if len(seen) < needed and first + longest >= len(hits):
                return  # the rest of the peer holds too few


def _undominated(matches: set[tuple[int, int, int]]) -> Iterator[tuple[int, int, int]]:
    """(end, start, stems matched) of the windows that hold no other with as many stems."""
    latest: dict[int, int] = {}  # for n stems or more, the last start of a window that has ended
    for end, before, fewer in sorted(matches):
        start, matched = -before, -fewer
        if latest.get(matched, -1) < start:
            yield end, start, matched
            while matched and latest.get(matched, -1) < start:
                latest[matched] = start
                matched -= 1
