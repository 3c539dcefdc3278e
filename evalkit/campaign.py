"""A campaign: the peers and models of every topic."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    """One topic's texts. `systems` names the `peers`, and `authors` the `models`."""

    name: str
    systems: Sequence[str]
    peers: Sequence[str]
    authors: Sequence[str]
    models: Sequence[str]
