"""`lexchain`: the sentences where strong chains of related nouns enter each document."""

import re

import numpy as np
from scipy.sparse import csr_array

from evalkit.arrays import Floats
from summarizers.corpus import Sentence, Topic
from summarizers.index import IndexedSummarizer, StemIndex
from summarizers.nouns import nouns
from summarizers.selection import select

_RELATED = 0.5  # Dice's coefficient of the sentences that hold two nouns
_PEOPLE = re.compile(r"(?<=...)(?:i?an?|ese?)$")  # "Kenya" and "Kenyan" have one root
_MOST_NOUNS = 1000  # the commonest; a rarer one could not make a chain strong


class LexChain(IndexedSummarizer):
    """Lexical chains. It does not read the query."""

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        return select(by_chains(topic, index), topic.budget, index.is_redundant)


def chains(topic: Topic, index: StemIndex) -> csr_array:
    """Which stems are in each chain: stems × chains.

    From the commonest down, a noun joins the first chain whose first noun is related to it.
    """
    held = index.content[index.sentences]
    counts = held.sum(axis=0)
    found = np.flatnonzero(nouns(topic, index) & (counts > 1))
    found = found[np.argsort(-counts[found], kind="stable")[:_MOST_NOUNS]]
    together = (held[:, found].T @ held[:, found]).toarray()
    roots = np.array([_PEOPLE.sub("", index.stems[at]) for at in found], str)
    related = 2 * together >= _RELATED * (counts[found] + counts[found, None])
    related |= roots == roots[:, None]
    heads = np.zeros(len(found), bool)
    head_of = np.zeros(len(found), np.int64)
    for at in range(len(found)):
        heads[at] = not (related[at] & heads).any()
        head_of[at] = (related[at] & heads).argmax()
    members = csr_array((np.ones(len(found)), (found, head_of)), (len(counts), len(found)))
    return members[:, heads]


def chain_scores(crossings: csr_array, index: StemIndex) -> Floats:
    """Each chain's length, times the share of the documents that it crosses."""
    return np.asarray(crossings.sum(axis=0) * (index.by_document(crossings) > 0).mean(axis=0))


def by_chains(topic: Topic, index: StemIndex) -> list[Sentence]:
    """The sentences, by the strong chains that they are the first of their document to hold.

    A strong chain scores two standard deviations above the mean. Weaker ones only break ties.
    """
    crossings = index.content[index.sentences] @ chains(topic, index)
    if not crossings.nnz:
        return list(topic.sentences)
    scores = chain_scores(crossings, index)
    strong = scores >= min(scores.mean() + 2 * scores.std(), scores.max())
    rows, columns = crossings.nonzero()
    keys = index.documents[rows] * len(scores) + columns
    firsts = np.unique(keys, return_index=True)[1]
    rows, columns = rows[firsts], columns[firsts]
    by_all, by_strong = (
        np.bincount(rows, weights[columns], len(topic.sentences))
        for weights in (scores, scores * strong)
    )
    return [topic.sentences[at] for at in np.lexsort((-by_all, -by_strong))]
