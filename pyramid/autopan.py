"""AutoPan (Fuentes et al., 2005): an SCU is found where a window holds nearly all of its stems."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np

from pyramid.assignment import Window, assign
from pyramid.manual import ratio
from pyramid.overlap import Bags, Index, starts_of
from pyramid.reference import Peers, Reference
from pyramid.scus import Span

THRESHOLD = 0.9
_STRETCH = 10  # a window is at most this many times as long as the variant has stems

type _Match = tuple[int, int, int]  # end, -start, -stems: so each sorts before those that hold it


@dataclass(frozen=True)
class AutoPanScore:
    """The original and modified scores. Each window's `scu` is a place in `Pyramid.scus`."""

    autopan1: float
    autopan2: float
    windows: list[Window]


class AutoPan:
    """Pyramids, prepared for matching peers."""

    def __init__(self, reference: Reference, threshold: float = THRESHOLD) -> None:
        self._reference, size = reference, reference.variants.size
        owners, stems = reference.variants.stems()
        bags = Bags.of(size, owners, stems)
        self._index = Index(bags, reference.variant_counts)
        self._sizes = np.bincount(bags.owners, minlength=size)
        scus = [reference.scus[at] for at in reference.variant_scus.tolist()]
        pairs = list(zip(scus, reference.variant_texts, strict=True))
        uses = np.array([scu.variants[1:].count(text) for scu, text in pairs])
        topics = reference.scu_topics[reference.variant_scus]
        self._contributor_stems = np.bincount(topics, uses * np.bincount(owners, minlength=size))
        self._scus = reference.variant_scus - starts_of(reference.scu_counts)[topics]
        # As typed: in floating point, 0.58 × 50 is less than 29.
        share = Fraction(str(threshold))
        needed = [
            max(1, min(int(share * count) + 1, count)) for count in range(self._sizes.max() + 1)
        ]
        self._needed = np.array(needed)[self._sizes]
        # A built label repeats the words of other units, whose matches it would take away.
        unused = np.flatnonzero(uses == 0).tolist()
        self._needed[[at for at in unused if scus[at].is_built]] += len(needed)

    def scores(self, peers: Peers) -> Iterator[AutoPanScore]:
        for topic, (stems, found) in zip(peers.topics.tolist(), self.windows(peers), strict=True):
            pyramid, windows = self._reference.pyramids[topic], assign(found)
            observed = sum(pyramid.scus[window.scu].weight for window in windows)
            units = int(ratio(stems * pyramid.total_weight, self._contributor_stems[topic]) + 0.5)
            yield AutoPanScore(
                ratio(observed, pyramid.max_weight(max(units, len(windows)))),
                ratio(observed, pyramid.ideal_weight),
                windows,
            )

    def spans(self, peer: str, windows: Sequence[Window]) -> dict[int, Span]:
        """The characters that each matched SCU's window covers."""
        language = self._reference.language
        tokens = zip(language.words(peer), language.spans(peer), strict=True)
        places = [span for word, span in tokens if word not in language.stop_words]
        return {one.scu: (places[one.start][0], places[one.end - 1][1]) for one in windows}

    def windows(self, peers: Peers) -> Iterator[tuple[int, list[Window]]]:
        """Each peer's number of stems, and its matches that hold no smaller one of their worth."""
        owners, stems = peers.phrases.stems()
        starts = owners.searchsorted(np.arange(len(peers.texts) + 1))
        meetings = self._index.meet(peers.topics, owners, stems)
        grid = meetings.grid
        # Few variants have enough of their stems anywhere in a peer, and only those are sought.
        shared = Bags.of(len(grid.items), meetings.cells, stems[meetings.theirs])
        is_possible = np.bincount(shared.owners, minlength=shared.size) >= self._needed[grid.items]
        kept = np.flatnonzero(is_possible[meetings.cells])
        kept = kept[meetings.cells[kept].argsort(kind="stable")]
        theirs, cells = meetings.theirs[kept], np.flatnonzero(is_possible)
        hits = list(
            zip((theirs - starts[owners[theirs]]).tolist(), stems[theirs].tolist(), strict=True)
        )
        bounds = pairwise([*meetings.cells[kept].searchsorted(cells).tolist(), len(kept)])
        variants = grid.items[cells]
        columns = (
            grid.peers[cells],
            self._scus[variants],
            self._needed[variants],
            self._sizes[variants],
        )
        found: list[dict[int, set[_Match]]] = [defaultdict(set) for _ in peers.texts]
        for (first, last), (peer, scu, needed, size) in zip(
            bounds, np.column_stack(columns).tolist(), strict=True
        ):
            found[peer][scu].update(_matches(hits[first:last], needed, _STRETCH * size))
        for topic, count, matches in zip(
            peers.topics, np.diff(starts).tolist(), found, strict=True
        ):
            scus = self._reference.pyramids[topic].scus
            # Of equal totals, the one with less weight wins: it rests on more stems. So the score
            # never hangs on the order of the SCUs.
            scale = sum(scus[scu].weight for scu in matches) + 1
            yield (
                count,
                [
                    Window(end, start, scu, scus[scu].weight * (matched * scale - 1))
                    for scu, of_scu in matches.items()
                    for end, start, matched in _undominated(of_scu)
                ],
            )


def _matches(hits: Iterable[tuple[int, int]], needed: int, longest: int) -> Iterator[_Match]:
    """From the places of a variant's stems, the windows that would lose one if either end moved."""
    latest: OrderedDict[int, int] = OrderedDict()  # each stem's last place, the oldest first
    for at, stem in hits:
        before = latest.pop(stem, -1)
        latest[stem] = at
        if (held := len(latest)) >= needed:
            for start in islice(latest.values(), held - needed + 1):
                if start > before and at - start < longest:
                    yield at + 1, -start, -held
                held -= 1


def _undominated(matches: set[_Match]) -> Iterator[tuple[int, int, int]]:
    """(end, start, stems matched) of the windows that hold no other with as many stems."""
    latest: dict[int, int] = {}  # for n stems or more, the last start of a window that has ended
    fewest = -max((fewer for _, _, fewer in matches), default=0)
    for end, before, fewer in sorted(matches):
        start, matched = -before, -fewer
        if latest.get(matched, -1) < start:
            yield end, start, matched
            while matched >= fewest and latest.get(matched, -1) < start:
                latest[matched] = start
                matched -= 1
