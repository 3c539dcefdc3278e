"""How much each word of a pyramid counts for SoftPan, arranged for looking up peers."""

from dataclasses import dataclass

import numpy as np

from pyramid.overlap import Bags, Floats, Index, Ints, group_of
from pyramid.reference import Contexts, Reference
from pyramid.terms import Entries, Phrases

_EMPHASIS = 1.5  # of names, and the power of idf, in a variant
_CORE = 2.5  # the power of the share of an SCU's variants that hold a term


@dataclass(frozen=True)
class Weighted:
    """An index, a weight for each of its entries, and each bag's whole weight."""

    index: Index
    weights: Floats
    totals: Floats

    @classmethod
    def of(cls, index: Index, weights: Floats) -> Weighted:
        return cls(index, weights, index.bags.total(weights) + 1e-9)


class Weights:
    """A term's weight is its salience, which depends on the word alone, times its idf."""

    def __init__(self, reference: Reference, contexts: Contexts) -> None:
        self._reference, self._contexts = reference, contexts
        topics = len(reference.pyramids)
        variant_topics = group_of(reference.variant_counts)
        sentence_topics = group_of(contexts.counts)
        variant_owners, variant_codes, _, variant_weights = reference.variants.terms()
        owners, codes, _, weights = contexts.phrases.terms()
        variants = Bags.of(reference.variants.size, variant_owners, variant_codes)
        sentences = Bags.of(contexts.phrases.size, owners, codes)
        scus = variants.merged(reference.variant_scus, len(reference.scus))
        holders = scus.merged(reference.scu_topics, topics)

        every = (
            np.concatenate([variant_topics[variant_owners], sentence_topics[owners]]),
            np.concatenate([variant_codes, codes]),
        )
        known = Bags.of(topics, *every)
        salience = np.bincount(known.find(*every), np.concatenate([variant_weights, weights]))
        salience = salience / known.counts
        idf = self._idf(holders, known.owners, known.codes)
        is_name = self._names(sentence_topics).count(known.owners, known.codes) > 0

        def indexed(bags: Bags, counts: Ints) -> tuple[Index, Ints]:
            index = Index(bags, counts)
            return index, known.find(index.topics, bags.codes)

        index, terms = indexed(variants, reference.variant_counts)
        emphasised = salience * idf**_EMPHASIS * np.where(is_name, _EMPHASIS, 1)
        self.variant_terms = Weighted.of(index, emphasised[terms])
        self.plain_variant_terms = Weighted.of(index, (salience * idf)[terms])
        index, terms = indexed(sentences, contexts.counts)
        self.sentence_terms = Weighted.of(index, (salience * idf)[terms])
        index, terms = indexed(scus, reference.scu_counts)
        shares = scus.counts / reference.variants_per_scu[scus.owners]
        self.scu_words = Weighted.of(index, shares * salience[terms])
        self.scu_terms = Weighted.of(index, shares * (salience * idf)[terms])
        self.core_terms = Weighted.of(index, shares**_CORE * (salience * idf)[terms])
        self.scu_names = Weighted.of(index, self.scu_terms.weights * is_name[terms])

        self.model_terms = self._by_model(owners, codes)
        terms = known.find(self.model_terms.owners, self.model_terms.codes)
        self.model_salience = salience[terms]
        self.model_grams = self._by_model(*contexts.phrases.grams())
        places, codes = contexts.phrases.bigrams()
        self.model_bigrams = self._by_model(contexts.phrases.owners[places], codes)
        pairs = Bags.of(contexts.phrases.size, *contexts.phrases.pairs())
        self.sentence_pairs = Weighted.of(Index(pairs, contexts.counts), np.ones(len(pairs.codes)))

        # A label may word an SCU as no model does.
        sides = (reference.variants, variant_topics), (contexts.phrases, sentence_topics)
        self.words = _joined(topics, [(of[side.owners], side.keys) for side, of in sides])
        bigrams = [(of[side.owners], *side.bigrams()) for side, of in sides]
        self.bigrams = _joined(topics, [(of[places], codes) for of, places, codes in bigrams])
        sizes = [np.bincount(one.owners, minlength=topics) for one in (self.bigrams, self.words)]
        self.chance = sizes[0] / sizes[1].clip(1) ** 2  # that two of its words are neighbours

    def _idf(self, holders: Bags, topics: Ints, codes: Ints) -> Floats:
        """Over a pyramid's own SCUs, scaled so that the rarest have 1."""
        size = self._reference.scu_counts[topics] + 1
        idf: Floats = np.log(size / (holders.count(topics, codes).clip(1) + 0.5))
        return idf / np.log(size / 1.5)

    def _names(self, sentence_topics: Ints) -> Bags:
        """A capital inside a sentence marks a name."""
        texts = [
            " ".join([word for word in text.split()[1:] if word[0].isupper()])
            for text in self._contexts.texts
        ]
        owners, codes, *_ = Phrases(texts, self._reference.language).terms()
        return Bags.of(len(self._reference.pyramids), sentence_topics[owners], codes)

    def _by_model(self, sentences: Ints, codes: Ints) -> Bags:
        """A bag for each topic, whose counts say how many models have each code."""
        contexts = self._contexts
        models = Bags.of(len(contexts.model_topics), contexts.models[sentences], codes)
        return models.merged(contexts.model_topics, len(contexts.counts))


def _joined(size: int, parts: list[Entries]) -> Bags:
    return Bags.of(size, *map(np.concatenate, zip(*parts, strict=True)))
