from pathlib import Path

import numpy as np
import pytest

import evalkit
from evalkit.metrics.findings import Claim, Findings, Passage
from evalkit.metrics.protocol import Measure
from evalkit.text.sentences import sentence_spans


class Invented:
    """A user's own metric with findings: a sentence is unsupported if a word of it is new."""

    needs = ("sources",)
    measures = (Measure("invented", False, "The share of sentences that are made up."),)

    def signature(self):
        return {}

    def score(self, chunk):
        found = (one for topic in chunk.by_topic() for one in self.explain(topic))
        return np.array([[one.scores["invented"] for one in found]])

    def explain(self, topic):
        for peer in topic.peers:
            claims = [
                self.claim(peer, span, topic.sources[0]) for span in sentence_spans(peer, "split")
            ]
            share = np.mean([not claim.supported for claim in claims])
            yield Findings({"invented": share}, claims=claims, notes={"Invented": "By its names."})

    def claim(self, peer, span, source):
        words = peer[slice(*span)].replace(",", "").split()[1:]
        new = [word for word in words if word.istitle() and word.strip(".") not in source]
        nearest = max(
            sentence_spans(source, "split"),
            key=lambda place: len(set(words) & set(source[slice(*place)].split())),
        )
        spans = tuple((at := peer.index(word, span[0]), at + len(word)) for word in new)
        return Claim(span, 0.1 if new else 0.9, not new, (Passage(0, nearest),), spans)


@pytest.fixture(scope="session")
def invented():
    return Invented()


@pytest.fixture(scope="session")
def llms():
    """The keywords that read the example table."""
    return {
        "data": Path(evalkit.__file__).parent / "data" / "llms.jsonl",
        "peers": ["large", "small", "chatty", "copier"],
        "models": "reference",
        "sources": "document",
        "topic_field": "id",
    }
