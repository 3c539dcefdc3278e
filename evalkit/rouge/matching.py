"""Clipped matching of units (words, n-grams, skip-bigrams) for all pairs, by one sort."""

from dataclasses import dataclass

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


class Overlap:
    """The words that a topic's models and peers share. Only these can be part of any hit."""

    def __init__(self, tokens: Tokens, pairs: Pairs) -> None:
        self.tokens, self.pairs = tokens, pairs
        self.text = owners(tokens.lengths)  # of each token
        kinds = np.repeat(pairs.topic * tokens.size, tokens.lengths)
        kinds += tokens.ids
        self.words = words = match(kinds, self.text, pairs)
        # A slot is a shared word of one topic. They are numbered a topic at a time.
        self.slots = len(words.kind_starts)
        self.slot = words.shared_kinds()  # of each token, or -1
        self.shared = np.flatnonzero(self.slot >= 0)  # the positions of the tokens that have one
        topics = pairs.topic[self.text[words.order[words.kind_starts]]]
        self.slot_starts = offsets(np.bincount(topics, minlength=pairs.topic[-1] + 1))
