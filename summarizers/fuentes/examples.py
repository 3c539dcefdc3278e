"""The examples that `mlsum` learns from, found by aligning summaries with the documents."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from evalkit.alignment.links import Link, Summary, annotated_summaries, link
from evalkit.alignment.matching import THRESHOLD
from evalkit.arrays import Bools
from evalkit.formats.scu import Collection, SourceSentence
from evalkit.text.analysis import Analysis
from summarizers.corpus import Corpus, Topic
from summarizers.memo import once_per_topic
from summarizers.stages import tracked

_WEAK_PEERS = 3
_MODEL_THRESHOLD = 0.6  # people rewrite, so few of their sentences reach the usual threshold


@dataclass(frozen=True)
class PeerLabels:
    """For each sentence of a topic, what the annotated peers that used it say of it."""

    holds_scu: Bools
    in_weak_peer: Bools  # one of those with the lowest pyramid scores


@once_per_topic
def peer_labels(topics: Corpus) -> list[PeerLabels]:
    return list(map(_peer_labels, tracked(topics, "topics aligned")))


def _peer_labels(topic: Topic) -> PeerLabels:
    peers = annotated_summaries(topic.annotations).get(topic.name, [])
    links = _links(topic, peers, THRESHOLD)
    # Within a topic, the modified pyramid score is the weight found over a constant.
    weakest = sorted(peers, key=_weight_found)[: min(_WEAK_PEERS, len(peers) // 2)]
    weak = {peer.system for peer in weakest}
    return PeerLabels(
        _flags(topic, (s.index for each in links for s in each.sources if s.scus)),
        _flags(topic, (s.index for each in links if each.system in weak for s in each.sources)),
    )


def _weight_found(peer: Summary) -> int:
    assert peer.annotation is not None
    return sum(
        scu.weight for scu in peer.annotation.pyramid.scus if scu.uid in peer.annotation.found
    )


@once_per_topic
def model_labels(topics: Corpus) -> list[Bools]:
    """For each sentence of each topic, whether a model's sentence aligns with it."""
    labels = []
    for topic in tracked(topics, "topics aligned"):
        models = [Summary(author, text) for author, text in topic.models.items()]
        links = _links(topic, models, _MODEL_THRESHOLD)
        labels.append(_flags(topic, (source.index for each in links for source in each.sources)))
    return labels


def _links(topic: Topic, summaries: list[Summary], threshold: float) -> list[Link]:
    if not summaries:
        return []
    sentences = tuple(SourceSentence(sentence.text) for sentence in topic.sentences)
    return link(
        Collection(topic.name, sentences), summaries, threshold, Analysis(language=topic.language)
    )


def _flags(topic: Topic, indices: Iterable[int]) -> Bools:
    flags = np.zeros(len(topic.sentences), bool)
    flags[list(indices)] = True
    return flags
