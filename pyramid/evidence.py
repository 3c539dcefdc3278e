"""The evidence that each sentence of some peers gives for each SCU of a pyramid."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyramid.meaning import Likeness, Meanings
from pyramid.overlap import Bags, Floats, Ints, group_of, lengths
from pyramid.reference import Reference
from pyramid.terms import Phrases

_ALIKE = 0.05  # the least share of a variant that must be found by meaning
_SMALLEST_PYRAMID = 12  # below this, the size of a pyramid tells no more


def _graded(sentence: Floats, window: Floats, peer: Floats) -> Floats:
    """A word counts 1 in the sentence, 0.65 in the one before, and 0.35 elsewhere in the peer."""
    return 0.35 * sentence + 0.3 * window + 0.35 * peer


class Evidence:
    """Each method is a feature: an array of sentences × SCUs, or one that broadcasts to that.

    A share is a fraction of the whole weight of an SCU's terms. A mass is the logarithm of the
    weight itself, so it also grows with the SCU's length.
    """

    def __init__(
        self, reference: Reference, peers: Sequence[Sequence[str]], meanings: Meanings | None = None
    ) -> None:
        """Each peer is its sentences, of which it has at least one."""
        self._reference, self._meanings = reference, meanings
        self._sentences = [sentence for peer in peers for sentence in peer]
        self.sizes = lengths(peers)
        self.starts: Ints = self.sizes.cumsum() - self.sizes
        self._peer_of = group_of(self.sizes)
        self._previous = np.arange(len(self._sentences)) - 1
        self._previous[self.starts] += 1
        words = list(map(reference.language.words, self._sentences))
        self._phrases = Phrases(words, reference.language, reference.phrases)
        self._terms = self._phrases.terms()
        self._peer_terms = self._by_peer(self._terms)

    def _by_peer(self, bags: Bags) -> Bags:
        return bags.merged(self._peer_of, len(self.sizes))

    @cached_property
    def counts(self) -> NDArray[np.bool_]:
        """Whether a sentence counts at all: it shares a content word, or is close in meaning."""
        shares = self._reference.content_terms.mass(self._terms) > 0
        if self._meanings is None:
            return shares
        return shares | (self._reference.best_variant(self._likeness.sentence) > _ALIKE)

    @cached_property
    def copies(self) -> list[tuple[int, int]]:
        """(sentence, SCU) where the peer holds a contributor's whole sentences, word for word."""
        reference = self._reference
        spelt = list(map(tuple, reference.phrases.words))
        held: dict[tuple[str, ...], dict[int, int]] = {words: {} for words in spelt}
        for sentence, words in enumerate(self._phrases.words):
            if words and (holders := held.get(tuple(words))) is not None:
                holders.setdefault(int(self._peer_of[sentence]), sentence)
        return [
            (sentence, scu)
            for scu, passage in reference.passages
            if passage
            for peer, sentence in held[spelt[max(passage)]].items()
            if all(peer in held[spelt[at]] for at in passage)
        ]

    # What the sentence shares with the SCU.

    def variant_share(self) -> Floats:
        index, sentences = self._reference.variant_terms, np.arange(len(self._sentences))
        both = self._terms.taken(np.column_stack([self._previous, sentences]).ravel())
        windows = both.merged(sentences.repeat(2), len(sentences))
        in_peer = index.share(self._peer_terms)[self._peer_of]
        return self._reference.best_variant(
            _graded(index.share(self._terms), index.share(windows), in_peer)
        )

    def core_share(self) -> Floats:
        return np.sqrt(self._reference.core_terms.share(self._terms))

    def scu_mass(self) -> Floats:
        return np.log1p(self._reference.scu_terms.mass(self._terms))

    def context_mass(self) -> Floats:
        return np.log1p(self._reference.context_terms.mass(self._terms))

    def _grams(self) -> Bags:
        size = len(self._sentences)
        return self._reference.scu_grams[0].bags(size, *self._phrases.grams(size))

    def gram_mass(self) -> Floats:
        return np.log1p(self._reference.scu_grams[1].mass(self._grams()))

    # What the whole peer shares with the SCU.

    def gram_share(self) -> Floats:
        return self._reference.scu_grams[1].share(self._by_peer(self._grams()))[self._peer_of]

    def pair_mass(self) -> Floats:
        known, index = self._reference.context_pairs
        pairs = known.bags(len(self._sentences), *self._phrases.pairs())
        return np.log1p(index.mass(self._by_peer(pairs)))[self._peer_of]

    # The sentence and its peer, whatever the SCU.

    def sentence_length(self) -> Floats:
        return _column(np.log(self._phrases.sizes + 10.0))

    def sentence_relevance(self) -> Floats:
        return np.log1p(self._reference.topic_terms.mass(self._terms))

    def rivals(self) -> Floats:
        """How many SCUs lay claim to the sentence's words."""
        shares = self._reference.core_terms.share(self._terms)
        return _column(np.log1p((shares * shares).sum(axis=1)))

    def peer_recall(self) -> Floats:
        return self._reference.topic_terms.share(self._peer_terms)[self._peer_of]

    # The SCU and its pyramid, whatever the peer.

    def lateness(self) -> Floats:
        """Writers start with what is general, which other summaries more often say too."""
        return self._reference.lateness

    def pyramid_size(self) -> Floats:
        """The more SCUs there are, the more of them share words with a peer by chance."""
        return np.full(1, np.log(max(self._reference.size, _SMALLEST_PYRAMID)))

    def several_models(self) -> Floats:
        return np.full(1, float(len(self._reference.pyramid.models) > 1))

    # With embeddings, a word is also found in another of like meaning.

    @cached_property
    def _likeness(self) -> Likeness:
        assert self._meanings is not None
        return self._meanings.likeness(self._sentences, self._previous, self.starts)

    def _graded_likeness(self) -> Floats:
        likeness = self._likeness
        return _graded(likeness.sentence, likeness.window, likeness.peer[self._peer_of])

    def variant_meaning(self) -> Floats:
        return self._reference.best_variant(self._graded_likeness())

    def context_meaning(self) -> Floats:
        counts = self._reference.context_counts
        contexts = self._graded_likeness()[:, self._reference.contexts]
        return np.add.reduceat(contexts, counts.cumsum() - counts, axis=1) / counts

    def peer_best_meaning(self) -> Floats:
        return _column(self._reference.best_variant(self._likeness.peer).max(axis=1))[self._peer_of]

    def peer_meaning_precision(self) -> Floats:
        return self._likeness.precision[self._peer_of, None]


def _column(values: Floats) -> Floats:
    return values[:, None]
