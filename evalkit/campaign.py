"""A campaign: every input of a run, by topic, held in columns so that a million fit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from evalkit.arrays import Ints
from evalkit.errors import counted
from evalkit.texts import Texts
lazy from pyramid.scus import Pyramid

type Input = Literal["models", "sources", "pyramids"]


def _same_text(peer: str, model: str) -> bool:
    """With the same name, this makes a peer's writer the model's author."""
    return peer.split() == model.split()


@dataclass(slots=True)  # not frozen, which would be felt in a single call
class TopicView:
    """One topic's texts. `systems`, `authors` and `documents` name those that follow them."""

    name: str
    systems: Sequence[str]
    peers: Sequence[str]
    authors: Sequence[str]
    models: Sequence[str]
    documents: Sequence[str] = ()
    sources: Sequence[str] = ()
    pyramid: Pyramid | None = None

    def others(self, peer: int) -> list[int]:
        """The models that a peer is scored against: all but its writer's own."""
        system, text = self.systems[peer], self.peers[peer]
        return [
            at
            for at, (author, model) in enumerate(zip(self.authors, self.models, strict=True))
            if not (author and author == system and _same_text(text, model))
        ]


@dataclass(frozen=True)
class TopicTexts:
    """All peers, all models or all sources: a row each, in order of topic.

    `names` are the systems, the authors or the documents. A text that came without one has "".
    """

    names: Sequence[str]
    name: Ints
    topic: Ints
    text: Ints
    store: Texts

    @classmethod
    def none(cls) -> Self:
        nothing = np.zeros(0, np.int64)
        return cls([], nothing, nothing, nothing, Texts())

    def __len__(self) -> int:
        return len(self.topic)

    def texts(self) -> list[str]:
        return self.store.take(self.text)

    def sizes(self) -> Ints:
        return self.store.sizes()[self.text]

    def counts(self, topics: int) -> Ints:
        """How many each topic has."""
        return np.bincount(self.topic, minlength=topics)

    def rows(self, first_topic: int, last_topic: int) -> slice:
        return slice(*self.topic.searchsorted([first_topic, last_topic + 1]).tolist())

    def named(self, rows: slice) -> tuple[list[str], list[str]]:
        return [self.names[at] for at in self.name[rows].tolist()], self.store.take(self.text[rows])

    def part(self, rows: slice, first_topic: int) -> TopicTexts:
        """Some rows with their texts in memory, ready to be sent to another process."""
        texts = self.store.take(self.text[rows])
        topic = self.topic[rows] - first_topic
        return replace(
            self, name=self.name[rows], topic=topic, text=np.arange(len(texts)), store=Texts(texts)
        )


@dataclass(frozen=True, repr=False)
class Campaign:
    """Peers, models, sources and pyramids. `evalkit.read_campaign` makes one.

    Topics and systems are in natural order, and every topic has a peer. Pyramids that are `"auto"`
    are built from the models when they are needed.
    """

    topics: Sequence[str]
    peers: TopicTexts
    models: TopicTexts = field(default_factory=TopicTexts.none)
    sources: TopicTexts = field(default_factory=TopicTexts.none)
    pyramids: Mapping[str, Pyramid] | Literal["auto"] | None = None

    def __repr__(self) -> str:
        return f"<Campaign: {self.describe()}>"

    @property
    def inputs(self) -> set[Input]:
        """What it holds besides its peers."""
        held: dict[Input, object] = {"models": self.models, "sources": self.sources}
        held["pyramids"] = self.pyramids
        return {name for name, there in held.items() if there}

    @cached_property
    def own_models(self) -> Ints:
        """For each peer, the row of the model that is the same writer's same text, or -1."""
        peers, models = self.peers, self.models
        systems = {name: number for number, name in enumerate(peers.names) if name}
        as_system = np.array([systems.get(author, -1) for author in models.names], np.int64)
        own = np.full(len(peers), -1)
        for model in np.flatnonzero(as_system[models.name] >= 0).tolist():
            rows = peers.rows(models.topic[model], models.topic[model])
            for peer in rows.start + np.flatnonzero(
                peers.name[rows] == as_system[models.name[model]]
            ):
                texts = peers.store.take(peers.text[[peer]]) + models.store.take(
                    models.text[[model]]
                )
                own[peer] = model if _same_text(*texts) else own[peer]
        return own

    def part(self, peers: slice) -> Campaign:
        """Some rows of the peers, with all else that their topics have."""
        first, last = self.peers.topic[peers][[0, -1]].tolist()
        topics, pyramids = self.topics[first : last + 1], self.pyramids
        if isinstance(pyramids, Mapping):
            pyramids = {name: pyramids[name] for name in topics if name in pyramids}
        models, sources = (
            side.part(side.rows(first, last), first) for side in (self.models, self.sources)
        )
        return Campaign(topics, self.peers.part(peers, first), models, sources, pyramids)

    def by_topic(self) -> Iterator[TopicView]:
        pyramids = self.pyramids if isinstance(self.pyramids, Mapping) else {}
        for at, name in enumerate(self.topics):
            peers, models, sources = (
                side.named(side.rows(at, at)) for side in (self.peers, self.models, self.sources)
            )
            yield TopicView(name, *peers, *models, *sources, pyramids.get(name))

    def peer_name(self, row: int) -> str:
        system = self.peers.names[self.peers.name[row]]
        return f"the peer of system {system} on topic {self.topics[self.peers.topic[row]]}"

    def model_name(self, row: int) -> str:
        models, topic = self.models, self.models.topic[row]
        number = row - models.topic.searchsorted(topic) + 1
        return f"model {models.names[models.name[row]] or number} of topic {self.topics[topic]}"

    def describe(self) -> str:
        """Such as `45 systems, 50 topics, 4 models each`."""
        found = [counted(len(self.peers.names), "system"), counted(len(self.topics), "topic")]
        for kind, side in (("model", self.models), ("source", self.sources)):
            if len(side):
                counts = side.counts(len(self.topics))
                fewest, most = int(counts.min()), int(counts.max())
                span = counted(most, kind) if fewest == most else f"{fewest} to {most} {kind}s"
                found.append(f"{span} each" if len(self.topics) > 1 else span)
        return ", ".join(found)
