"""Which source sentences a summary sentence was taken from."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from evalkit.arrays import Ints, changes, owners
from evalkit.rouge.bitparallel import columns
from evalkit.text.analysis import Analysis
from evalkit.text.batch import tokenize

THRESHOLD = 0.7

_FEWEST_WORDS = 5  # fewer are found in some source by chance, unless they are all of it
_FEWEST_VERBATIM = 3
_NEAR_COPY = 0.85  # wires send a story again with small changes
_EMBEDDED = 0.9  # of a source, in a sentence that joins it to others
_PHRASE_WORDS = 10
_PHRASE_SHARE = 0.5  # of its source
_DEFAULT = Analysis()


@dataclass(frozen=True)
class Candidate:
    """A source sentence, by its index, and the words that it shares with a summary sentence.

    `score` is their share of the summary sentence, and `coverage` their share of the source.
    """

    source: int
    score: float
    coverage: float


def match_sentences(
    sentences: Sequence[str],
    sources: Sequence[str],
    threshold: float = THRESHOLD,
    analysis: Analysis = _DEFAULT,
) -> list[list[Candidate]]:
    """The sources of each sentence, best first. Shared words are stems, in the same order."""
    tokens = tokenize([*sources, *sentences], replace(analysis, sentences="lines"))
    ids, starts = tokens.ids.tolist(), tokens.text_starts.tolist()
    texts = [tuple(ids[start:end]) for start, end in pairwise(starts)]
    lengths = tokens.lengths[: len(sources)]
    holders = _holders(tokens.ids[: starts[len(sources)]], lengths, tokens.size)
    embedded = np.maximum(_EMBEDDED * lengths, _FEWEST_WORDS) - 1e-9

    def matches(words: tuple[int, ...]) -> list[Candidate]:
        if len(words) < _FEWEST_VERBATIM:
            return []
        # Words shared in any order bound those shared in order, and rule out nearly every source.
        counts = Counter(words)
        held = [holders[word] for word in counts]
        times = np.repeat(list(counts.values()), list(map(len, held)))
        bound = np.bincount(np.concatenate(held), times, len(sources))
        likely = np.flatnonzero((bound >= threshold * len(words) - 1e-9) | (bound >= embedded))
        return _choose(words, {at: texts[at] for at in likely.tolist()}, threshold)

    found = {words: matches(words) for words in set(texts[len(sources) :])}
    return [found[words] for words in texts[len(sources) :]]


def _holders(ids: Ints, lengths: Ints, size: int) -> list[Ints]:
    """For each stem, the sources that hold it."""
    span = max(len(lengths), 1)
    pairs = np.sort(ids * span + owners(lengths))
    stems, sources = np.divmod(pairs[changes(pairs)], span)
    edges = stems.searchsorted(np.arange(size + 1)).tolist()
    return [sources[start:end] for start, end in pairwise(edges)]


def _choose(
    words: tuple[int, ...], sources: dict[int, tuple[int, ...]], threshold: float
) -> list[Candidate]:
    if len(words) < _FEWEST_WORDS:
        return [Candidate(at, 1.0, 1.0) for at, source in sources.items() if source == words]
    ranked = [
        Candidate(at, shared / len(words), shared / len(sources[at]))
        for at, shared in zip(sources, _shared_in_order(words, sources.values()), strict=True)
    ]
    ranked.sort(key=lambda match: (-match.score, -match.coverage))
    best = [match for match in ranked if match.score == ranked[0].score >= threshold]
    is_phrase = len(words) < _PHRASE_WORDS and all(m.coverage < _PHRASE_SHARE for m in best)
    if is_phrase and len({sources[match.source] for match in best}) > 1:
        best = []  # a phrase that fits several sentences was taken from no one of them
    tightest = {match for match in best if match.coverage >= _NEAR_COPY * best[0].coverage}
    copies = {m for m in ranked if min(m.score, m.coverage) >= max(threshold, _NEAR_COPY)}
    taken = tightest | copies
    chosen = [match for match in ranked if match in taken]
    # A sentence may join several sources, if each brings words that the others do not.
    for match in ranked:
        source = sources[match.source]
        if match not in taken and match.coverage >= _EMBEDDED and len(source) >= _FEWEST_WORDS:
            others = [sources[other.source] for other in chosen]
            if all(n <= len(source) / 2 for n in _shared_in_order(source, others)):
                chosen.append(match)
    return chosen


def _shared_in_order(words: Sequence[int], others: Iterable[Sequence[int]]) -> list[int]:
    """The length of the longest common subsequence with each of the others."""
    places: dict[int, int] = {}
    for at, word in enumerate(words):
        places[word] = places.get(word, 0) | 1 << at
    full = (1 << len(words)) - 1
    lasts = (deque(columns(filter(None, map(places.get, other)), full), 1) for other in others)
    return [len(words) - last[0].bit_count() if last else 0 for last in lasts]
