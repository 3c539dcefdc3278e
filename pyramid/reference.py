"""A pyramid as weighted terms: SoftPan's side of each comparison, worked out once."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import chain

import numpy as np

from pyramid.language import Language
from pyramid.overlap import Bags, Floats, Index, group_of, lengths
from pyramid.scus import Pyramid
from pyramid.terms import Codes, Phrases

# In a manual SCU, names and rare words are the point. In a built one they are often mere detail.
_EMPHASIS = 1.5
_CORE = 2.5  # the power of a term's share of the variants
_KEY_SHARES = (1 / 3, 2 / 3)  # of a word's weight, for its short key and its long one


class Reference:
    """`texts` are the SCUs' variants, and then the models' sentences.

    The sentences in which an SCU's contributors stand are its context.
    """

    def __init__(self, pyramid: Pyramid, language: Language) -> None:
        self.pyramid, self.language, self.size = pyramid, language, len(pyramid.scus)
        variants = [dict.fromkeys(scu.variants) for scu in pyramid.scus]
        self.variant_counts = lengths(variants)
        self.texts = list(chain.from_iterable(variants))
        self.variants = np.arange(len(self.texts))
        self._read_models()
        self.phrases = Phrases(list(map(language.words, self.texts)), language)
        self._terms = self.phrases.terms()
        emphasis = 1.0 if pyramid.is_built else _EMPHASIS
        self._salience = self._salience_of_keys(emphasis)
        self._weights = self._salience * self.idf(self._terms, len(self._salience)) ** emphasis

    def _read_models(self) -> None:
        text, first = self.pyramid.text, len(self.texts)
        starts, ends, models = [], [], []
        for number, model in enumerate(self.pyramid.models):
            for start, end in self.language.short_sentences(text[model.start : model.end]):
                starts.append(model.start + start)
                ends.append(model.start + end)
                models.append(number)
                self.texts.append(text[starts[-1] : ends[-1]])
        self._sentence_models = np.array(models, np.int64)
        # (SCU, the places in `texts` of the sentences that one of its contributors touches)
        self.passages: list[tuple[int, set[int]]] = []
        contexts = []
        for place, scu in enumerate(self.pyramid.scus):
            context: set[int] = set()
            for contributor in scu.contributors:
                touched = {
                    first + at
                    for start, end in contributor.spans
                    for at in range(bisect_right(ends, start), bisect_left(starts, end))
                }
                self.passages.append((place, touched))
                context |= touched
            # An SCU whose offsets point at no sentence has its label for a context.
            contexts.append(sorted(context) or [int(self.variant_counts[:place].sum())])
        self.contexts = np.fromiter(chain.from_iterable(contexts), np.int64)
        self.context_counts = lengths(contexts)

    def _salience_of_keys(self, emphasis: float) -> Floats:
        """The mean weight of each key's tokens. A capital inside a phrase marks a name."""
        capitalised = {
            word for text in self.texts for word in text.split()[1:] if word[0].isupper()
        }
        names = set(self.language.words(" ".join(capitalised)))
        phrases = self.phrases
        is_name = np.fromiter(map(names.__contains__, chain.from_iterable(phrases.words)), bool)
        weights = phrases.weights * np.where(is_name & phrases.is_content, emphasis, 1)
        keys = phrases.keys.ravel()
        return np.bincount(keys, np.outer(weights, _KEY_SHARES).ravel()) / np.bincount(keys)

    def idf(self, bags: Bags, keys: int) -> Floats:
        """Each key's idf over the pyramid's own SCUs, scaled so that the rarest have 1."""
        holders = np.maximum(np.bincount(self._pooled(bags).keys, minlength=keys), 1)
        idf: Floats = np.log((self.size + 1) / (holders + 0.5)) / np.log((self.size + 1) / 1.5)
        return idf

    def _pooled(self, bags: Bags) -> Bags:
        return bags.taken(self.variants).merged(group_of(self.variant_counts), self.size)

    def _by_scu(self, bags: Bags, weights: Floats, power: float = 1) -> Index:
        """An SCU's keys, each by the share of its variants that hold it."""
        pooled = self._pooled(bags)
        shares = pooled.counts / self.variant_counts[pooled.owners]
        return Index(pooled, shares**power * weights[pooled.keys], len(weights))

    def _by_context(self, bags: Bags, weights: Floats) -> Index:
        pooled = bags.taken(self.contexts).merged(group_of(self.context_counts), self.size)
        shares = pooled.counts / self.context_counts[pooled.owners]
        return Index(pooled, shares * weights[pooled.keys], len(weights))

    @cached_property
    def variant_terms(self) -> Index:
        bags = self._terms.taken(self.variants)
        return Index(bags, self._weights[bags.keys], len(self._weights))

    @cached_property
    def scu_terms(self) -> Index:
        return self._by_scu(self._terms, self._weights)

    @cached_property
    def core_terms(self) -> Index:
        """The terms on which an SCU's variants agree count for far more than the rest."""
        return self._by_scu(self._terms, self._weights, _CORE)

    @cached_property
    def context_terms(self) -> Index:
        return self._by_context(self._terms, self._weights)

    @cached_property
    def content_terms(self) -> Index:
        """The content words of an SCU, or all its words if it has none."""
        keys = len(self._weights)
        is_content = np.bincount(self.phrases.keys[:, 0], self.phrases.is_content, keys) > 0
        bags = self._pooled(self._terms)
        counted = is_content[bags.keys].astype(float)
        return Index(bags, counted + (bags.total(counted) == 0)[bags.owners], keys)

    @cached_property
    def topic_terms(self) -> Index:
        """One bag of all the models' terms, each by the share of the models that use it."""
        models = len(self.pyramid.models)
        sentences = self._terms.taken(np.arange(len(self.variants), len(self.texts)))
        bag = sentences.merged(self._sentence_models, models).merged(np.zeros(models, np.int64), 1)
        return Index(bag, bag.counts / models * self._salience[bag.keys], len(self._salience))

    @cached_property
    def scu_grams(self) -> tuple[Codes, Index]:
        owners, codes = self.phrases.grams(len(self.variants))
        known = Codes(codes)
        bags = known.bags(len(self.variants), owners, codes)
        return known, self._by_scu(bags, self.idf(bags, known.size))

    @cached_property
    def context_pairs(self) -> tuple[Codes, Index]:
        owners, codes = self.phrases.pairs()
        known = Codes(codes)
        bags = known.bags(len(self.texts), owners, codes)
        return known, self._by_context(bags, self.idf(bags, known.size))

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

    def best_variant(self, by_text: Floats) -> Floats:
        """From a column for each variant or text, a column for each SCU."""
        starts = self.variant_counts.cumsum() - self.variant_counts
        return np.maximum.reduceat(by_text[:, : len(self.variants)], starts, axis=1)
