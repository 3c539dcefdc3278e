"""The evidence that some peers give for each SCU of their pyramids.

It is read from a peer's words and their order alone, so no change of punctuation can raise it.
"""

from functools import cached_property

import numpy as np

from pyramid.meaning import Likeness, Meanings
from pyramid.overlap import Bags, Bools, Floats, Grid, Ints, Meetings, earlier, starts_of
from pyramid.reference import Contexts, Peers, Reference
from pyramid.weights import Weighted, Weights

_CLOSE, _NEAR, _FAR = 10, 20, 40  # the widths of windows, in words
_ECHO = 8  # a run of this many words that the peer has had before is no further evidence
_IN_ORDER = 0.2  # real summaries keep more than this of the models' neighbours together
_ALIKE = 0.05  # the least share of a variant that must be found by meaning
_SMALLEST_PYRAMID = 12  # below this, the size of a pyramid tells no more about chance
_CHANCE_GRAMS = 15  # so that a very short text is not marked down without end
_NEVER = 1 << 30


class Evidence:
    """A cell is an SCU in a peer. A feature is a method with a value for each cell.

    A share is a fraction of the whole weight of an SCU's terms. A mass is the logarithm of the
    weight itself, so it also grows with the SCU's length.
    """

    def __init__(
        self,
        reference: Reference,
        contexts: Contexts,
        weights: Weights,
        peers: Peers,
        meanings: Meanings | None,
    ) -> None:
        self._reference, self._contexts, self._weights = reference, contexts, weights
        self._peers, self._meanings = peers, meanings
        self.grid = Grid(peers.topics, reference.scu_counts)
        self._topics = peers.topics[self.grid.peers]
        self._phrases = peers.phrases.only(~peers.phrases.repeats(_ECHO))
        self._owners, self._codes, self._places, _ = self._phrases.terms()
        before = earlier(self._owners, self._codes)
        self._gaps = np.where(before < 0, _NEVER, self._places - self._places[before])
        self._in_scus = self._meet(weights.scu_terms)
        self._is_first = before[self._in_scus.theirs] < 0

    @cached_property
    def counts(self) -> Bools:
        """Whether a cell counts at all: it shares a content word, or is close in meaning."""
        shares = self._whole(self._weights.scu_words) > 0
        if self._meanings is None:
            return shares
        return shares | (self._best_variant(self._likeness.variants) > _ALIKE)

    @cached_property
    def copies(self) -> Ints:
        return self._contexts.copied(self._peers, self.grid)

    @cached_property
    def order(self) -> Floats:
        """From 0 for a heap of the models' words to 1 for text that has them in a natural order.

        Where two neighbours in a real summary are both in the models, they are neighbours there too
        about half of the time. In shuffled text they hardly ever are.
        """
        phrases, topics = self._phrases, self._peers.topics
        is_known = self._weights.words.find(topics[phrases.owners], phrases.keys) >= 0
        places, codes = self._bigrams
        both = is_known[places] & is_known[places + 1]
        pairs = Bags.of(phrases.size, phrases.owners[places[both]], codes[both])
        kept = pairs.total(
            self._weights.bigrams.count(topics[pairs.owners], pairs.codes).clip(0, 1)
        )
        tried = np.bincount(pairs.owners, minlength=pairs.size)
        # The 0.9 and the 2 give the benefit of the doubt to a peer with few such neighbours.
        rate = (kept - tried * self._weights.chance[topics] + 0.9) / (tried + 2)
        found: Floats = (rate / _IN_ORDER).clip(0.1, 1)[self.grid.peers] ** 2
        return found

    def feature(self, name: str) -> Floats:
        """`several:NAME` is a feature that is 0 where the pyramid has a single model."""
        where, _, name = name.rpartition(":")
        if not where:
            values: Floats = getattr(self, name)()
            return values
        several = self._reference.model_counts[self._topics] > 1
        return several * self.feature(name) if several.any() else np.zeros(len(several))

    def _meet(self, weighted: Weighted) -> Meetings:
        return weighted.index.meet(self._peers.topics, self._owners, self._codes)

    def _window(self, meetings: Meetings, weighted: Weighted, width: int) -> Floats:
        weights = weighted.weights[meetings.ours]
        return meetings.best_window(weights, self._places, self._gaps, width)

    def _whole(self, weighted: Weighted) -> Floats:
        """The weight of an SCU's terms that stand anywhere in the peer."""
        return self._in_scus.total(weighted.weights[self._in_scus.ours] * self._is_first)

    @cached_property
    def _bigrams(self) -> tuple[Ints, Ints]:
        return self._phrases.bigrams()

    # What the best window shares with the SCU.

    @cached_property
    def _in_variants(self) -> Meetings:
        return self._meet(self._weights.variant_terms)

    def _variant_shares(self, weighted: Weighted, width: int) -> Floats:
        meetings = self._in_variants
        return self._window(meetings, weighted, width) / weighted.totals[meetings.grid.items]

    def _best_variant(self, shares: Floats) -> Floats:
        starts = starts_of(self._reference.variants_per_scu[self.grid.items])
        return np.maximum.reduceat(shares, starts)

    def close_share(self) -> Floats:
        return self._best_variant(self._variant_shares(self._weights.variant_terms, _CLOSE))

    def far_share(self) -> Floats:
        return self._best_variant(self._variant_shares(self._weights.plain_variant_terms, _FAR))

    def least_share(self) -> Floats:
        return -self._best_variant(-self._variant_shares(self._weights.plain_variant_terms, _NEAR))

    @cached_property
    def _core_share(self) -> Floats:
        core = self._weights.core_terms
        return self._window(self._in_scus, core, _NEAR) / core.totals[self.grid.items]

    def core_share(self) -> Floats:
        """The terms on which an SCU's variants agree count for far more than the rest."""
        return self._core_share

    def own_share(self) -> Floats:
        """A word counts less where another SCU has a better claim to it."""
        meetings, terms = self._in_scus, self._weights.scu_terms
        claims, best = self._core_share[meetings.cells], np.full(len(self._codes), 1e-9)
        np.maximum.at(best, meetings.theirs, claims)
        weights = (
            terms.weights[meetings.ours] * self._is_first * (claims / best[meetings.theirs]) ** 2
        )
        return meetings.total(weights) / terms.totals[self.grid.items]

    def _missing(self, weighted: Weighted, width: int) -> Floats:
        found = self._window(self._in_scus, weighted, width)
        return np.log1p((weighted.totals[self.grid.items] - found).clip(0))

    def missing_mass(self) -> Floats:
        return self._missing(self._weights.scu_words, _FAR)

    def missing_names(self) -> Floats:
        return self._missing(self._weights.scu_names, _NEAR)

    def scu_mass(self) -> Floats:
        return np.log1p(self._window(self._in_scus, self._weights.scu_terms, _FAR))

    @cached_property
    def _in_sentences(self) -> Meetings:
        return self._meet(self._weights.sentence_terms)

    def _context_mass(self, width: int) -> Floats:
        masses = self._window(self._in_sentences, self._weights.sentence_terms, width)
        return np.log1p(self._contexts.mean(self.grid, self._in_sentences.grid, masses))

    def context_mass(self) -> Floats:
        return self._context_mass(_FAR)

    # What the whole peer shares with the SCU.

    def scattered_context(self) -> Floats:
        return self._context_mass(_NEVER)

    def word_share(self) -> Floats:
        words = self._weights.scu_words
        return self._whole(words) / words.totals[self.grid.items]

    def root_word_share(self) -> Floats:
        return np.sqrt(self.word_share())

    def pair_share(self) -> Floats:
        pairs, theirs = self._weights.sentence_pairs, self._bags(*self._phrases.pairs())
        meetings = pairs.index.meet(self._peers.topics, theirs.owners, theirs.codes)
        shares = meetings.total(pairs.weights[meetings.ours]) / pairs.totals[meetings.grid.items]
        return self._contexts.mean(self.grid, meetings.grid, shares)

    # The peer and the models, whatever the SCU.

    def _bags(self, owners: Ints, codes: Ints) -> Bags:
        return Bags.of(self._phrases.size, owners, codes)

    def _shared(self, models: Bags, theirs: Bags) -> Floats:
        """The number of a peer's codes that a model has, on average."""
        counts = models.count(self._peers.topics[theirs.owners], theirs.codes)
        return theirs.total(counts)[self.grid.peers] / self._reference.model_counts[self._topics]

    def bigram_mass(self) -> Floats:
        places, codes = self._bigrams
        theirs = self._bags(self._phrases.owners[places], codes)
        return np.log1p(self._shared(self._weights.model_bigrams, theirs))

    def gram_mass(self) -> Floats:
        grams = self._bags(*self._phrases.grams())
        return np.log(self._shared(self._weights.model_grams, grams) + _CHANCE_GRAMS)

    def relevance(self) -> Floats:
        """The share of the peer's terms that a model has."""
        counts = self._weights.model_terms.count(self._peers.topics[self._owners], self._codes)
        size = self._phrases.size
        shares = np.bincount(self._owners, counts, size) / (
            np.bincount(self._owners, minlength=size) + 10
        )
        return shares[self.grid.peers] / self._reference.model_counts[self._topics]

    def recall(self) -> Floats:
        models, theirs = self._weights.model_terms, self._bags(self._owners, self._codes)
        weights = models.counts * self._weights.model_salience
        found = np.append(weights, 0)[models.find(self._peers.topics[theirs.owners], theirs.codes)]
        return theirs.total(found)[self.grid.peers] / (models.total(weights) + 1e-9)[self._topics]

    def rivals(self) -> Floats:
        """How many SCUs lay claim to the peer's words."""
        return np.log1p(np.bincount(self.grid.peers, self._core_share**2))[self.grid.peers]

    def mean_share(self) -> Floats:
        return (np.bincount(self.grid.peers, self._core_share) / self.grid.sizes)[self.grid.peers]

    # The SCU and its pyramid, whatever the peer.

    def lateness(self) -> Floats:
        """Writers start with what is general, which other summaries more often say too."""
        return np.asarray(self._contexts.lateness[self.grid.items])

    def pyramid_size(self) -> Floats:
        """The more SCUs there are, the more of them share words with a peer by chance."""
        return np.log(self._reference.scu_counts.clip(_SMALLEST_PYRAMID))[self._topics]

    def few_scus(self) -> Floats:
        """A model of a single sentence packs more into each SCU."""
        return np.log(self._reference.scu_counts.clip(3, _SMALLEST_PYRAMID))[self._topics]

    def bias(self) -> Floats:
        return np.ones(len(self._topics))

    # With embeddings, a word is also found in another of like meaning.

    @cached_property
    def _likeness(self) -> Likeness:
        assert self._meanings is not None
        return self._meanings.likeness(self._peers)

    def most_alike(self) -> Ints:
        """The place of the peer's sentence that is most like each cell's label, or -1."""
        return self._likeness.best[starts_of(self._reference.variants_per_scu[self.grid.items])]

    def variant_meaning(self) -> Floats:
        return self._best_variant(self._likeness.variants)

    def context_meaning(self) -> Floats:
        sentences = Grid(self._peers.topics, self._contexts.counts)
        return self._contexts.mean(self.grid, sentences, self._likeness.sentences)

    def meaning_precision(self) -> Floats:
        return self._likeness.precision[self.grid.peers]
