"""A campaign: the peers and models of every topic, held in columns so that a million fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalkit.arrays import Ints, offsets
from evalkit.errors import counted
from evalkit.texts import Texts


def same_text(peer: str, model: str) -> bool:
    """With the same name, this makes a peer's writer the model's author."""
    return peer.split() == model.split()


@dataclass(frozen=True)
class Topic:
    """One topic's texts. `systems` names the `peers`, and `authors` the `models`."""

    name: str
    systems: Sequence[str]
    peers: Sequence[str]
    authors: Sequence[str]
    models: Sequence[str]


@dataclass(frozen=True)
class Summaries:
    """All peers, or all models: a row each, in order of topic.

    `names` are the systems or the authors. A model that came without an author has the name "".
    """

    names: Sequence[str]
    name: Ints
    topic: Ints
    text: Ints
    store: Texts

    def __len__(self) -> int:
        return len(self.topic)

    def texts(self) -> list[str]:
        return self.store.take(self.text)

    def sizes(self) -> Ints:
        return self.store.sizes()[self.text]

    def counts(self, topics: int) -> Ints:
        """How many each topic has."""
        return np.bincount(self.topic, minlength=topics)

    def part(self, rows: slice, first_topic: int) -> "Summaries":
        """Some rows with their texts in memory, ready to be sent to another process."""
        texts = self.store.take(self.text[rows])
        topic = self.topic[rows] - first_topic
        return replace(
            self, name=self.name[rows], topic=topic, text=np.arange(len(texts)), store=Texts(texts)
        )


@dataclass(frozen=True)
class Campaign:
    """Topics and systems are in natural order. Every topic has a peer."""

    topics: Sequence[str]
    peers: Summaries
    models: Summaries

    def part(self, peers: slice) -> "Campaign":
        """Some rows of the peers, with all the models of their topics."""
        first, last = self.peers.topic[peers][[0, -1]]
        models = slice(*self.models.topic.searchsorted([first, last + 1]))
        topics = self.topics[first : last + 1]
        return Campaign(topics, self.peers.part(peers, first), self.models.part(models, first))

    def by_topic(self) -> Iterator[Topic]:
        starts = offsets(self.peers.counts(len(self.topics))).tolist()
        for at, name in enumerate(self.topics):
            one = self.part(slice(starts[at], starts[at + 1]))
            systems = [one.peers.names[number] for number in one.peers.name]
            authors = [one.models.names[number] for number in one.models.name]
            yield Topic(name, systems, one.peers.texts(), authors, one.models.texts())

    def peer_name(self, row: int) -> str:
        system = self.peers.names[self.peers.name[row]]
        return f"the peer of system {system} on topic {self.topics[self.peers.topic[row]]}"

    def model_name(self, row: int) -> str:
        topic = self.models.topic[row]
        number = row - self.models.topic.searchsorted(topic) + 1
        author = self.models.names[self.models.name[row]] or number
        return f"model {author} of topic {self.topics[topic]}"

    def describe(self) -> str:
        """Such as `45 systems, 50 topics, 4 models each`."""
        found = [counted(len(self.peers.names), "system"), counted(len(self.topics), "topic")]
        models = self.models.counts(len(self.topics))
        fewest, most = int(models.min()), int(models.max())
        if most:
            span = counted(most, "model") if fewest == most else f"{fewest} to {most} models"
            found.append(f"{span} each" if len(self.topics) > 1 else span)
        return ", ".join(found)
