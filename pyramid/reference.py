"""Some topics' pyramids as arrays: the side of each comparison that is worked out once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from pyramid import overlap
from pyramid.language import Language
from pyramid.overlap import Bags, Floats, Grid, Ints, group_of, lengths, ranges, starts_of
from pyramid.scus import Pyramid, Span
from pyramid.terms import Phrases


@dataclass(frozen=True)
class Peers:
    """Some peers, each with its topic: a place among a reference's pyramids."""

    texts: Sequence[str]
    topics: Ints
    phrases: Phrases


class Reference:
    """The SCUs, variants, models and sentences of all the topics are each numbered end to end."""

    def __init__(self, pyramids: Sequence[Pyramid], language: Language) -> None:
        self.pyramids, self.language = pyramids, language
        self.scus = [scu for pyramid in pyramids for scu in pyramid.scus]
        self.scu_counts = lengths(pyramid.scus for pyramid in pyramids)
        self.scu_topics = group_of(self.scu_counts)
        self.scu_weights = lengths(scu.contributors for scu in self.scus)
        self.model_counts = lengths(pyramid.models for pyramid in pyramids)
        distinct = [dict.fromkeys(scu.variants) for scu in self.scus]
        self.variant_texts = list(chain.from_iterable(distinct))
        self.variants_per_scu = lengths(distinct)
        self.variant_scus = group_of(self.variants_per_scu)
        self.variant_counts = np.bincount(self.scu_topics[self.variant_scus])
        self.variants = Phrases(self.variant_texts, language)

    def batches(self, texts: Sequence[str], topics: Sequence[int]) -> Iterator[Peers]:
        """As many peers at a time as cannot together have too many meetings."""
        places = np.array(topics, np.int64)
        spent = ((lengths(texts) + 1) * self.variant_counts[places]).cumsum()
        start = 0
        while start < len(texts):
            budget = overlap.MOST_MEETINGS // 2 + (spent[start - 1] if start else 0)
            end = max(start + 1, int(spent.searchsorted(budget)))
            some = texts[start:end]
            yield Peers(some, places[start:end], Phrases(some, self.language))
            start = end


class Contexts:
    """The models' sentences. Those in which an SCU's contributors stand are its context."""

    def __init__(self, reference: Reference) -> None:
        # Offsets count in all the pyramids' texts, laid end to end.
        shifts = starts_of(lengths(pyramid.text for pyramid in reference.pyramids) + 1)
        self.texts: list[str] = []
        models: list[Span] = []
        sentences = []
        for shift, pyramid in zip(shifts.tolist(), reference.pyramids, strict=True):
            for model in pyramid.models:
                text, at = pyramid.text[model.start : model.end], shift + model.start
                for start, end in reference.language.short_sentences(text):
                    self.texts.append(text[start:end])
                    sentences.append((at + start, at + end, len(models)))
                models.append((at, at + len(text)))
        starts, ends, self.models = np.array(sentences, np.int64).reshape(-1, 3).T
        self.model_topics = group_of(reference.model_counts)
        self.counts = np.bincount(self.model_topics[self.models], minlength=len(shifts))
        self.phrases = Phrases(self.texts, reference.language)

        contributors = [one.parts for scu in reference.scus for one in scu.contributors]
        self._scus = group_of(reference.scu_weights)  # of each contributor
        owners = group_of(lengths(contributors))
        spans = [(part.start, part.end) for parts in contributors for part in parts]
        topics = reference.scu_topics[self._scus]
        first, last = np.array(spans, np.int64).reshape(-1, 2).T + shifts[topics[owners]]
        # A part's offsets may point past its own topic's text, or at no sentence.
        low = starts_of(self.counts)[topics[owners]]
        high = low + self.counts[topics[owners]]
        after = ends.searchsorted(first, "right").clip(low, high)
        touched = (starts.searchsorted(last).clip(low, high) - after).clip(0)
        # Each contributor's sentences, and each SCU's.
        self.passages = Bags.of(len(contributors), owners.repeat(touched), ranges(after, touched))
        self.of_scus = self.passages.merged(self._scus, len(reference.scus))

        model_starts, model_ends = np.array(models, np.int64).T
        model = (model_starts.searchsorted(first, "right") - 1).clip(0)
        late = ((first - model_starts[model]) / (model_ends - model_starts + 1)[model]).clip(0, 1)
        scus, size = self._scus[owners], len(reference.scus)
        # How far into their models an SCU's contributors stand, from 0 to 1.
        self.lateness = np.bincount(scus, late, size) / np.bincount(scus, minlength=size).clip(1)
        self._contributor_counts = np.bincount(topics)

    @cached_property
    def _spelt(self) -> list[bytes]:
        return self.phrases.spelt()

    def mean(self, scus: Grid, sentences: Grid, values: Floats) -> Floats:
        """From a value for each peer and sentence, the mean over each SCU's context."""
        return _mean(self.of_scus, scus, sentences, values)

    def copied(self, peers: Peers, scus: Grid) -> Ints:
        """The cells whose peer holds a contributor's whole sentences, word for word."""
        sentences = Grid(peers.topics, self.counts)
        ours, theirs = self._spelt, peers.phrases.spelt()
        cells = zip(sentences.peers.tolist(), sentences.items.tolist(), strict=True)
        held = np.array([bool(ours[at]) and ours[at] in theirs[peer] for peer, at in cells], float)
        grid = Grid(peers.topics, self._contributor_counts)
        whole = _mean(self.passages, grid, sentences, held) == 1
        return scus.cells(grid.peers[whole], self._scus[grid.items[whole]])


def _mean(members: Bags, grid: Grid, sentences: Grid, values: Floats) -> Floats:
    sizes = np.bincount(members.owners, minlength=members.size)
    counts = sizes[grid.items]
    cells, held = group_of(counts), members.codes[ranges(starts_of(sizes)[grid.items], counts)]
    taken = values[sentences.cells(grid.peers[cells], held)]
    return np.bincount(cells, taken, len(counts)) / counts.clip(1)
