"""What `mlsum` knows of a sentence: itself, its likeness to the query, and its cohesion."""

import numpy as np

from evalkit.arrays import Floats
from summarizers.corpus import Corpus, Topic
from summarizers.fuentes.retrieval import relevance
from summarizers.index import StemIndex, indexes, unit_rows
from summarizers.memo import once_per_topic
from summarizers.stages import tracked


@once_per_topic
def features(topics: Corpus) -> list[Floats]:
    """For each topic, a row for each sentence."""
    return list(map(_features, tracked(topics, "topics"), indexes(topics), strict=False))


def _features(topic: Topic, index: StemIndex) -> Floats:
    vectors, content = index.vectors[index.sentences], index.content[index.sentences]
    documents = unit_rows(index.by_document(vectors))
    likenesses = [
        relevance(index),
        index.similarities(index.sentences, index.questions).max(axis=1),
        content @ index.in_query,
        vectors.multiply(documents[index.documents]).sum(axis=1),
        vectors @ documents.sum(axis=0),
        content @ index.spread / np.maximum(content.sum(axis=1), 1),
    ]
    own = [
        1 / (1 + index.positions),
        index.positions / np.bincount(index.documents)[index.documents],
        np.log([sentence.length for sentence in topic.sentences]),
    ]
    # Likeness is on a scale of each topic's own, so it is taken against the topic's mean.
    return np.column_stack([*own, *(np.sqrt(each / (each.mean() or 1)) for each in likenesses)])
