"""The units of ROUGE-N, ROUGE-S and ROUGE-SU."""

from collections.abc import Iterator

import numpy as np

from evalkit.arrays import Ints, portions, ranges
from evalkit.rouge.limits import MOST_WITH_ONE_WORD, TextError
from evalkit.rouge.matching import Matches, Overlap, match
from evalkit.rouge.pooling import Number
from evalkit.rouge.variants import Variant

_SKIP_BIGRAMS_AT_ONCE = 1 << 19

# Matches, and for each unit in them the positions of its first and last word.
Located = tuple[Matches, Ints, Ints]


def unit_total(length: Number, metric: Variant) -> Number:
    """The units in a text, or in each of an array of texts, of this many words."""
    if metric.kind not in ("s", "su"):
        return (length - metric.n + 1) * (length >= metric.n)
    followers = reach = (length - 1) * (length > 0)
    if metric.gap is not None:
        reach = reach - (reach - metric.gap - 1) * (reach > metric.gap)
    total = reach * length - reach * (reach + 1) // 2
    return total + followers if metric.kind == "su" else total


def match_units(overlap: Overlap, metric: Variant) -> Iterator[Located]:
    """The matches of a metric's units, in as many parts as keep memory bounded."""
    if metric.kind in ("s", "su"):
        yield from _skip_bigrams(overlap, metric.gap)
        if metric.kind == "su":
            yield _all_but_last_words(overlap)
    else:
        yield _ngrams(overlap, metric.n)


def _ngrams(overlap: Overlap, n: int) -> Located:
    """An n-gram is a shared (n - 1)-gram and the shared word after it."""
    matches, starts = overlap.words, np.arange(len(overlap.text))
    for extra in range(1, n):
        if extra == 1:
            starts = overlap.shared
            kinds = overlap.slot[starts]
        else:
            kinds = matches.shared_kinds()
            starts, kinds = starts[kinds >= 0], kinds[kinds >= 0]
        texts = overlap.text[starts]
        following = overlap.slot.take(starts + extra, mode="clip")
        inside = starts + extra < overlap.tokens.text_starts[1:][texts]
        kept = np.flatnonzero((following >= 0) & inside)
        starts = starts[kept]
        matches = match(kinds[kept] * overlap.slots + following[kept], texts[kept], overlap.pairs)
    return matches, starts, starts + (n - 1) if n > 1 else starts


def _skip_bigrams(overlap: Overlap, gap: int | None) -> Iterator[Located]:
    shared = overlap.shared
    slots, texts = overlap.slot[shared], overlap.text[shared]
    limit = overlap.tokens.text_starts[1:][texts]
    if gap is not None:
        limit = np.minimum(limit, shared + gap + 2)
    partners = np.cumsum(overlap.slot >= 0)[limit - 1] - np.arange(1, len(shared) + 1)
    # Skip-bigrams with different first words never match, so they can be taken in turns.
    by_slot = np.bincount(slots, partners).astype(np.int64)
    if by_slot.max(initial=0) > MOST_WITH_ONE_WORD:
        raise TextError(
            int(texts[slots == by_slot.argmax()][-1]),
            "repeats a word that starts more skip-bigrams in its topic than the limit of "
            f"{MOST_WITH_ONE_WORD:,}: choose a smaller gap",
        )
    for turn in portions(by_slot, _SKIP_BIGRAMS_AT_ONCE):
        firsts = np.flatnonzero((slots >= turn.start) & (slots < turn.stop))
        seconds = ranges(firsts + 1, partners[firsts])
        firsts = np.repeat(firsts, partners[firsts])
        kinds = slots[firsts] * overlap.slots + slots[seconds]
        yield match(kinds, texts[firsts], overlap.pairs), shared[firsts], shared[seconds]


def _all_but_last_words(overlap: Overlap) -> Located:
    shared = overlap.shared
    shared = shared[shared + 1 < overlap.tokens.text_starts[1:][overlap.text[shared]]]
    return match(overlap.slot[shared], overlap.text[shared], overlap.pairs), shared, shared
