"""A topic's stemmed bigrams, and what is known of each."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from evalkit.arrays import Floats, Ints
from evalkit.text.languages import is_english
from summarizers.corpus import Corpus, Topic
from summarizers.cover.trimming import has_quotation
from summarizers.fuentes.retrieval import relevance
from summarizers.index import StemIndex, indexes
from summarizers.memo import once_per_topic
from summarizers.nouns import names
from summarizers.stages import tracked

# Words that behave alike, and so share a weight beside their own.
_KINDS = {
    "reporting": "say tell today yesterday monday tuesday wednesday thursday friday "
    "saturday sunday",
    "news": "last this recent ago week month here now will report official study expert according "
    "source agency spokesman statement people news percent",
    "month": "january february march april june july august september october november december",
    "pronoun": "i we you he she his her him me my our your",
}
_ACROSS_PUNCTUATION = re.compile(r"""\b(\w+)(?:[,;:)"]+ "?| [("]| -- )(?=(\w+))""")


@dataclass(frozen=True)
class Bigrams:
    columns: dict[str, int]  # each bigram, as its two stems with a space between
    stems: Ints  # the two of each
    held: csr_array  # sentences × bigrams
    features: dict[str, Floats]  # those that are learnt from
    in_earlier: Floats  # 1 where an earlier set holds it

    def counts(self, texts: Iterable[Iterable[str]]) -> csr_array:
        """How often each text, given as stems, holds each bigram."""
        found = [
            [self.columns[pair] for pair in map(" ".join, pairwise(text)) if pair in self.columns]
            for text in texts
        ]
        rows = np.repeat(np.arange(len(found)), [*map(len, found)])
        columns = np.array([column for own in found for column in own], np.int64)
        return csr_array((np.ones(len(rows)), (rows, columns)), (len(found), len(self.columns)))


@once_per_topic
def bigrams(topics: Corpus) -> list[Bigrams]:
    return list(map(_bigrams, tracked(topics, "topics"), indexes(topics), strict=True))


def _bigrams(topic: Topic, index: StemIndex) -> Bigrams:
    everywhere, stems = index.ngrams(2)
    occurring = np.flatnonzero(everywhere[index.sentences].sum(axis=0))
    everywhere, stems = everywhere[:, occurring], stems[occurring]
    held = everywhere[index.sentences]
    spelt = [f"{index.stems[first]} {index.stems[second]}" for first, second in stems.tolist()]
    sentences = held.sum(axis=0)
    documents = np.log((index.by_document(held) > 0).sum(axis=0))
    english = is_english(topic.language)
    asked = index.in_query[stems].sum(axis=1)
    stops = index.is_stop[stems]
    text = "\n".join(each.text for each in topic.sentences)
    parted = Counter(
        " ".join(index.stems_of(" ".join(two))) for two in _ACROSS_PUNCTUATION.findall(text)
    )
    features = {
        "documents": documents,
        "sentences": np.log(sentences),
        "contexts": np.log(_contexts(index, stems)),
        "first sentences": np.log1p((index.positions == 0) @ held),
        "parted": np.minimum(np.array([parted.get(each, 0) for each in spelt]) / sentences, 1),
        "in the query": everywhere[index.questions].sum(axis=0) > 0,
        "query words": asked,
        "query words × documents": asked * documents,
        "stop word first": stops[:, 0],
        "stop word second": stops[:, 1],
        "stop words × documents": stops.sum(axis=1) * documents,
        "names": names(topic, index)[stems].sum(axis=1),
        "numbers": np.array([*map(str.isdigit, index.stems)], bool)[stems].sum(axis=1),
        **{
            kind: english * index.tally(listed)[stems].any(axis=1)
            for kind, listed in _KINDS.items()
        },
        **_of_words(index, stems),
        **_of_sentences(topic, index, held),
    }
    return Bigrams(
        {bigram: column for column, bigram in enumerate(spelt)},
        stems,
        held,
        {name: np.asarray(values, float) for name, values in features.items()},
        np.minimum(everywhere[index.earlier].sum(axis=0), 1),
    )


def _contexts(index: StemIndex, stems: Ints) -> Ints:
    """Between how many different pairs of words each bigram stands. A copied sentence adds none."""
    size = len(index.stems) + 1
    own = np.flatnonzero(index.rows < index.sentences.stop)
    padded = np.zeros(len(own) + index.sentences.stop + 2, np.int64)  # 0 between sentences
    padded[own + index.rows[own] + 1] = index.ids[own] + 1
    inner, outer = padded[1:-2] * size + padded[2:-1], padded[:-3] * size + padded[3:]
    order = np.lexsort((outer, inner))
    inner, outer = inner[order], outer[order]
    distinct = inner[(np.diff(inner, prepend=-1) != 0) | (np.diff(outer, prepend=-1) != 0)]
    keys = (stems[:, 0] + 1) * size + stems[:, 1] + 1
    return np.asarray(distinct.searchsorted(keys, "right") - distinct.searchsorted(keys))


def _of_words(index: StemIndex, stems: Ints) -> dict[str, Floats]:
    """How common a bigram's two words are, and how many other bigrams they start and end."""
    held, which = index.ngrams(1)
    held, ends = held[index.sentences], which[:, 0].searchsorted(stems)
    common = np.log(held.mean(axis=0)[ends])
    spread = np.log((index.by_document(held) > 0).mean(axis=0)[ends])
    return {
        "rarer word": common.min(axis=1),
        "commoner word": common.max(axis=1),
        "wider word": spread.max(axis=1),
        "rivals after": np.log(np.bincount(stems[:, 0])[stems[:, 0]]),
        "rivals before": np.log(np.bincount(stems[:, 1])[stems[:, 1]]),
    }


def _of_sentences(topic: Topic, index: StemIndex, held: csr_array) -> dict[str, Floats]:
    """What the sentences that hold each bigram are like."""

    def mean(values: Floats) -> Floats:
        return np.asarray(values @ held / held.sum(axis=0))

    relevant, central = (each / (each.mean() or 1) for each in (relevance(index), index.centrality))
    of_document = np.bincount(index.documents, relevant) / np.bincount(index.documents).clip(1)
    return {
        "place": mean(np.log1p(index.positions)),
        "earliness": mean(1 / (1 + index.positions)),
        "length": mean(np.log(np.bincount(index.rows, None, held.shape[0])[index.sentences] + 1)),
        "quoted": mean(np.array([has_quotation(each.text) for each in topic.sentences], float)),
        "relevance": np.log(mean(relevant) + 0.1),
        "document's relevance": mean(np.log(of_document + 0.1)[index.documents]),
        "centrality": np.log(held.multiply(central[:, None]).max(axis=0).toarray() + 0.1),
    }
