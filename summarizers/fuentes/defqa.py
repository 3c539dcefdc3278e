"""`defqa`: the sentences that define or describe what the topic's title names."""

import re

import numpy as np

from summarizers.corpus import Sentence, Topic
from summarizers.index import IndexedSummarizer, StemIndex
from summarizers.selection import select

# Each pattern's group is what it defines, and its weight is how sure a sign it is.
_PATTERNS = [
    (re.compile(pattern), weight)
    for pattern, weight in (
        (r"\b(\w+)\"? (?:is|are|was|were) (?:an?|the|one of|among)\b", 1.0),
        (
            r"\b(\w+)\"? (?:(?:is|are) (?:defined|known|caused|characteri[sz]ed)|means|refers)\b",
            1.0,
        ),
        (r"\b(\w+)\"?(?:,| --| —) (?:an?|the|one of|(?:also )?(?:known as|called))\b", 1.0),
        (r"\b(?:known as|called|named|termed) (?:an? |the )?\"?(\w+(?: \w+)?)", 1.0),
        (r"\b(\w+)\"?, (?:which|who|whose)\b", 0.7),
        (r"\b(\w+) \([^()]+\)", 0.5),
        (r"\b(?:such as|including) (\w+(?: \w+)?)", 0.5),
        (r"\b(\w+) (?:is|are|was|were|has|have|can|includes?|became)\b", 0.3),
    )
]


class DefQa(IndexedSummarizer):
    """The definitional baseline. Without a title, it defines the words of the query."""

    english_only = follows_query = True

    def _summary(self, topic: Topic, index: StemIndex) -> list[Sentence]:
        content = index.content[index.sentences]
        target = (index.tally(topic.title) > 0) & (content.sum(axis=0) > 0)
        target = target if target.any() else index.in_query > 0
        terms = {index.stems[at] for at in np.flatnonzero(target)}
        mentions = content @ (target * index.idf)
        defines = np.zeros(len(mentions))
        for at in np.flatnonzero(mentions):
            defines[at] = definition_weight(topic.sentences[at].text, terms, index)
        # Of two definitions, the better has more of the words that go with the title.
        merit = mentions * index.centrality
        ranked = (topic.sentences[at] for at in np.lexsort((-merit, -defines * merit)))
        return select(ranked, topic.budget, index.is_redundant)


def definition_weight(text: str, terms: set[str], index: StemIndex) -> float:
    """The weight of the surest pattern in which a sentence defines one of some stems."""
    for pattern, weight in _PATTERNS:
        if not terms.isdisjoint(index.stems_of(" ".join(pattern.findall(text)))):
            return weight
    return 0.0
