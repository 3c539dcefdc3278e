"""The evidence that each sentence of some peers gives for each SCU of a pyramid."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyramid.language import Language
from pyramid.overlap import Bags, Floats, Index, Ints, group_of, lengths
from pyramid.scus import Pyramid
from pyramid.terms import Codes, Phrases

K = dict(cap=1.3, idf=1.0, sh=2.5, any=0.35, prv=0.65, long=1.0)


class Reference:
    """A pyramid as weighted terms.

    Its phrases are the SCUs' variants, and then the models' sentences. The sentences in which an
    SCU's contributors stand are its context.
    """

    def __init__(self, pyramid: Pyramid, language: Language) -> None:
        self.pyramid, self.language, self.size = pyramid, language, len(pyramid.scus)
        variants = [dict.fromkeys(scu.variants) for scu in pyramid.scus]
        self.variant_counts = lengths(variants)
        self.texts = [text for texts in variants for text in texts]
        self.variants = np.arange(len(self.texts))
        self._read_contexts()
        self.keys: dict[str, int] = {}
        self.phrases = Phrases(list(map(language.words, self.texts)), self.keys, language, True)
        self.terms = self.phrases.terms()
        self.salience = self._salience()
        self.weights = self.salience * self._idf(self.terms, len(self.keys)) ** K["idf"]

    def _read_contexts(self) -> None:
        text, first = self.pyramid.text, len(self.texts)
        starts, ends, models = [], [], []
        for number, model in enumerate(self.pyramid.models):
            for start, end in self.language.sentences(text[model.start : model.end]):
                starts.append(model.start + start)
                ends.append(model.start + end)
                models.append(number)
                self.texts.append(text[starts[-1] : ends[-1]])
        self.sentence_models = np.array(models, np.int64)
        # For each SCU and each of its contributors, the phrases that it touches.
        self.contexts = [
            [
                sorted({
                    first + at
                    for start, end in one.spans
                    for at in range(bisect_right(ends, start), bisect_left(starts, end))
                })
                for one in scu.contributors
            ]
            for scu in self.pyramid.scus
        ]  # fmt: skip

    def _salience(self) -> Floats:
        """Each key's weight: the mean of its tokens'. A capital inside a phrase marks a name."""
        phrases = self.phrases
        names = {
            word
            for text in self.texts
            for word in self.language.words(" ".join(filter(_is_capitalised, text.split()[1:])))
        }
        is_name = np.array([word in names for words in phrases.words for word in words], bool)
        weights = (phrases.weights * np.where(is_name & phrases.is_content, K["cap"], 1)).repeat(2)
        weights[1::2] *= K["long"]
        keys = phrases.keys.ravel()
        return np.bincount(keys, weights) / np.bincount(keys) / (1 + K["long"])

    def _pooled(self, bags: Bags) -> tuple[Bags, Floats]:
        """Each SCU's keys, and the share of its variants that hold each."""
        pooled = bags.taken(self.variants).merged(group_of(self.variant_counts), self.size)
        return pooled, pooled.counts / self.variant_counts[pooled.owners]

    def _pooled_context(self, bags: Bags) -> tuple[Bags, Floats]:
        contexts = [sorted({at for one in scu for at in one}) for scu in self.contexts]
        taken = bags.taken(np.array([at for context in contexts for at in context], np.int64))
        sizes = lengths(contexts)
        pooled = taken.merged(group_of(sizes), self.size)
        return pooled, pooled.counts / sizes[pooled.owners]

    def _idf(self, bags: Bags, keys: int) -> Floats:
        """Over the pyramid's own SCUs, scaled so that pyramids of all sizes are alike."""
        holders = np.maximum(np.bincount(self._pooled(bags)[0].keys, minlength=keys), 1)
        idf: Floats = np.log((self.size + 1) / (holders + 0.5)) / np.log((self.size + 1) / 1.5)
        return idf

    def _index(self, pooled: tuple[Bags, Floats | float], weights: Floats) -> Index:
        bags, shares = pooled
        return Index(bags, shares * weights[bags.keys], len(weights))

    @cached_property
    def variant_terms(self) -> Index:
        return self._index((self.terms.taken(self.variants), 1.0), self.weights)

    @cached_property
    def scu_terms(self) -> Index:
        return self._index(self._pooled(self.terms), self.weights)

    @cached_property
    def core_terms(self) -> Index:
        """The terms on which an SCU's variants agree count for far more than the rest."""
        bags, shares = self._pooled(self.terms)
        return self._index((bags, shares ** K["sh"]), self.weights)

    @cached_property
    def context_terms(self) -> Index:
        return self._index(self._pooled_context(self.terms), self.weights)

    @cached_property
    def content_terms(self) -> Index:
        """The content words of an SCU, or all its words if it has none."""
        is_content = np.bincount(self.phrases.keys[:, 0], self.phrases.is_content, len(self.keys))
        bags, _ = self._pooled(self.terms)
        weights = np.minimum(is_content[bags.keys], 1)
        return Index(bags, weights + (bags.total(weights) == 0)[bags.owners], len(self.keys))

    @cached_property
    def topic_terms(self) -> Index:
        """One bag of all the models' terms, weighted by the share of the models that use them."""
        models = len(self.pyramid.models)
        sentences = self.terms.taken(np.arange(len(self.variants), self.terms.size))
        bags = sentences.merged(self.sentence_models, models).merged(np.zeros(models, np.int64), 1)
        return self._index((bags, bags.counts / models), self.salience)

    @cached_property
    def grams(self) -> tuple[Codes, Index, Index]:
        owners, codes = self.phrases.grams()
        known = Codes(codes[owners < len(self.variants)])
        bags = known.bags(self.terms.size, owners, codes)
        idf = self._idf(bags, known.size)
        return (
            known,
            self._index(self._pooled(bags), idf),
            self._index((bags.taken(self.variants), 1.0), idf),
        )

    @cached_property
    def pairs(self) -> tuple[Codes, Index, Index]:
        owners, codes = self.phrases.pairs()
        known = Codes(codes)
        bags = known.bags(self.terms.size, owners, codes)
        idf = self._idf(bags, known.size)
        return (
            known,
            self._index(self._pooled(bags), idf),
            self._index(self._pooled_context(bags), idf),
        )

    @cached_property
    def lateness(self) -> Floats:
        """How far into their models an SCU's contributors stand, from 0 to 1."""
        late = []
        for scu in self.pyramid.scus:
            places = [
                max(one.parts[0].start - model.start, 0) / (model.end - model.start)
                for one in scu.contributors
                for model in self.pyramid.models
                if model.holds(one)
            ]
            late.append(sum(places) / len(places) if places else 0.5)
        return np.array(late)


def _is_capitalised(word: str) -> bool:
    return word[0].isupper()


class Evidence:
    """Each feature is an array of sentences × SCUs, or one that broadcasts to that."""

    def __init__(self, reference: Reference, peers: Sequence[Sequence[str]]) -> None:
        """Each peer is its sentences, of which it has at least one."""
        self.reference = reference
        self.sentences = [sentence for peer in peers for sentence in peer]
        self.sizes = lengths(peers)
        self.starts: Ints = self.sizes.cumsum() - self.sizes
        self._peer_of = group_of(self.sizes)
        language = reference.language
        self._phrases = Phrases(list(map(language.words, self.sentences)), reference.keys, language)
        self._terms = self._phrases.terms()
        self._peer_terms = self._by_peer(self._terms)

    def _by_peer(self, bags: Bags) -> Bags:
        return bags.merged(self._peer_of, len(self.sizes))

    @cached_property
    def _window_terms(self) -> Bags:
        """Each sentence's terms with those of the sentence before it."""
        later = np.arange(len(self.sentences))
        earlier = later - 1
        earlier[self.starts] += 1
        both = self._terms.taken(np.column_stack([earlier, later]).ravel())
        return both.merged(later.repeat(2), len(later))

    def _graded(self, index: Index) -> Floats:
        """A term counts fully in the sentence, less in the one before, and least elsewhere."""
        found = index.share(self._terms) * (1 - K["prv"])
        found += index.share(self._window_terms) * (K["prv"] - K["any"])
        found += index.share(self._peer_terms)[self._peer_of] * K["any"]
        return found

    def _best_variant(self, shares: Floats) -> Floats:
        counts = self.reference.variant_counts
        return np.maximum.reduceat(shares, counts.cumsum() - counts, axis=1)

    @cached_property
    def touches(self) -> NDArray[np.bool_]:
        """Whether a sentence shares a content word with an SCU."""
        return self.reference.content_terms.mass(self._terms) > 0

    @cached_property
    def copies(self) -> list[tuple[int, int]]:
        """(sentence, SCU) where the peer holds a contributor's whole sentences, word for word."""
        reference = self.reference
        phrases = range(len(reference.variants), len(reference.texts))
        spelt = {at: tuple(reference.phrases.words[at]) for at in phrases}
        held: dict[tuple[str, ...], dict[int, int]] = {words: {} for words in spelt.values()}
        for sentence, words in enumerate(self._phrases.words):
            if words and (holders := held.get(tuple(words))) is not None:
                holders.setdefault(int(self._peer_of[sentence]), sentence)
        return [
            (sentence, scu)
            for scu, contexts in enumerate(reference.contexts)
            for context in filter(None, contexts)
            for peer, sentence in held[spelt[context[-1]]].items()
            if all(peer in held[spelt[at]] for at in context)
        ]

    def variant_share(self):
        return self._best_variant(self._graded(self.reference.variant_terms))

    def variant_share1(self):
        return self._best_variant(self.reference.variant_terms.share(self._terms))

    def core_share(self):
        return np.sqrt(self.reference.core_terms.share(self._terms))

    def core_graded(self):
        return self._graded(self.reference.core_terms)

    def core_whole(self):
        return self.reference.core_terms.share(self._peer_terms)[self._peer_of]

    def scu_mass(self):
        return np.log1p(self.reference.scu_terms.mass(self._terms))

    def scu_lmass(self):
        return self._graded(self.reference.scu_terms) * self.reference.scu_terms._totals

    def scu_size(self):
        return np.log1p(self.reference.scu_terms._totals)

    def context_mass(self):
        return np.log1p(self.reference.context_terms.mass(self._terms))

    def context_gmass(self):
        return np.log1p(
            self._graded(self.reference.context_terms) * self.reference.context_terms._totals
        )

    def context_share(self):
        return self._graded(self.reference.context_terms)

    def context_whole(self):
        return self.reference.context_terms.share(self._peer_terms)[self._peer_of]

    @cached_property
    def _grams(self):
        return self.reference.grams[0].bags(len(self.sentences), *self._phrases.grams())

    @cached_property
    def _pairs(self):
        return self.reference.pairs[0].bags(len(self.sentences), *self._phrases.pairs())

    def gram_mass(self):
        return np.log1p(self.reference.grams[1].mass(self._grams))

    def gram_share(self):
        return self._best_variant(self.reference.grams[2].share(self._by_peer(self._grams)))[
            self._peer_of
        ]

    def gram_pool(self):
        return self.reference.grams[1].share(self._by_peer(self._grams))[self._peer_of]

    def pair_mass(self):
        return np.log1p(self.reference.pairs[1].mass(self._pairs))

    def pair_share(self):
        return self.reference.pairs[1].share(self._by_peer(self._pairs))[self._peer_of]

    def context_pairs(self):
        return np.log1p(self.reference.pairs[2].mass(self._by_peer(self._pairs)))[self._peer_of]

    def sentence_relevance(self):
        return np.log1p(self.reference.topic_terms.mass(self._terms))

    def peer_recall(self):
        return self.reference.topic_terms.share(self._peer_terms)[self._peer_of]

    def best_rival(self):
        return self.core_graded().max(axis=1, keepdims=True)

    def rivals(self):
        return np.log1p((self.core_share() ** 4).sum(axis=1, keepdims=True))

    def sentence_length(self):
        return np.log(self._phrases.sizes + 10.0)[:, None]

    def peer_length(self):
        return np.log(np.add.reduceat(self._phrases.sizes, self.starts) + 10.0)[self._peer_of, None]

    def pyramid_size(self):
        return np.log(np.full(1, self.reference.size))

    def several_models(self):
        return np.full(1, float(len(self.reference.pyramid.models) > 1))

    def scu_weight(self):
        return np.log([scu.weight for scu in self.reference.pyramid.scus])

    def lateness(self):
        return self.reference.lateness
