"""Clipped matching of units (words, n-grams, skip-bigrams) for all pairs, by one sort."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalkit.arrays import Floats, Ints, changes, offsets, owners, ranges, sort_together
from evalkit.rouge.pairs import Pairs
from evalkit.text.batch import Tokens


@dataclass(frozen=True)
class Matches:
    """A row for each kind of unit that the two texts of a pair share.

    `order` lists the units by kind, then by text. A row's hits are the first `hits` units from
    `in_peer` on, and as many from `in_model` on.
    """

    order: Ints
    pair: Ints
    hits: Ints
    in_peer: Ints
    in_model: Ints
    kind_starts: Ints  # in `order`, of the kinds that any pair shares
    kind_counts: Ints

    def hits_by_pair(self, pairs: Pairs) -> Floats:
        return np.bincount(self.pair, self.hits, len(pairs)).astype(np.float64)

    def shared_kinds(self) -> Ints:
        """For each unit, its kind's number among the shared kinds, or -1."""
        kinds = np.full(len(self.order), -1)
        kinds[self.order[ranges(self.kind_starts, self.kind_counts)]] = owners(self.kind_counts)
        return kinds


def match(kinds: Ints, texts: Ints, pairs: Pairs) -> Matches:
    """Match units that are listed in order of text. No kind may occur in two topics."""
    kinds, order = sort_together(kinds, np.arange(len(kinds)))
    texts = texts[order]
    # An entry is one kind in one text. Within a kind, the models' entries come first.
    new_kind = changes(kinds)
    entries = np.flatnonzero(np.append(new_kind | changes(texts), True))
    new_kind, texts = new_kind[entries[:-1]], texts[entries[:-1]]
    is_model = pairs.is_model[texts]
    kind_entries = np.flatnonzero(np.append(new_kind, True))
    shared = np.flatnonzero(is_model[kind_entries[:-1]] > is_model[kind_entries[1:] - 1])
    first, end = kind_entries[shared], kind_entries[shared + 1]
    first_peer = np.flatnonzero(is_model[:-1] > (is_model | new_kind)[1:]) + 1
    model, peer = _cross(first, first_peer, end)
    in_model, in_peer, starts = entries[model], entries[peer], entries[first]
    hits = np.minimum(entries[model + 1] - in_model, entries[peer + 1] - in_peer)
    pair = pairs.share[texts[model]] + pairs.share[texts[peer]]
    return Matches(order, pair, hits, in_peer, in_model, starts, entries[end] - starts)


def _cross(first: Ints, middle: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Each of `range(first, middle)` with each of `range(middle, end)`."""
    if (end - first).max(initial=0) <= 2:
        return first, middle
    peers = end - middle
    models = np.repeat(middle - first, peers)
    return ranges(np.repeat(first, peers), models), np.repeat(ranges(middle, peers), models)


@dataclass(frozen=True)
class Overlap:
    """The words that a topic's models and peers share. Only these can be part of any hit."""

    tokens: Tokens
    pairs: Pairs

    @cached_property
    def text(self) -> Ints:
        """The text of each token."""
        return owners(self.tokens.lengths)

    @cached_property
    def words(self) -> Matches:
        kinds = np.repeat(self.pairs.topic * self.tokens.size, self.tokens.lengths)
        kinds += self.tokens.ids
        return match(kinds, self.text, self.pairs)

    @cached_property
    def slot(self) -> Ints:
        """For each token, a number for its word in its topic if that is shared, or else -1."""
        return self.words.shared_kinds()

    @cached_property
    def slot_starts(self) -> Ints:
        """Slots are numbered a topic at a time, from these on."""
        topics = self.pairs.topic[self.text[self.words.order[self.words.kind_starts]]]
        return offsets(np.bincount(topics, minlength=self.pairs.topic[-1] + 1))

    @property
    def slots(self) -> int:
        return len(self.words.kind_starts)

    @cached_property
    def shared(self) -> Ints:
        """The positions of the tokens that have a slot."""
        return np.flatnonzero(self.slot >= 0)
