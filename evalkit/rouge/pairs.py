"""Which texts of a batch are compared."""

from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Bools, Ints, offsets, owners, ranges


@dataclass(frozen=True)
class Pairs:
    """A batch lists its texts a topic at a time: the models, then the peers.

    Every peer is paired with every model of its topic. Pairs are numbered by peer, then by model.
    """

    topic: Ints  # of each text
    is_model: Bools
    share: Ints  # a pair's number is the sum of its two texts' shares
    peer: Ints  # the texts of each pair
    model: Ints

    def __len__(self) -> int:
        return len(self.peer)


def pair_up(models: Ints, peers: Ints) -> Pairs:
    """The pairs of topics with these numbers of models and peers."""
    topic = owners(models + peers)
    first = offsets(models + peers)[topic]
    rank = np.arange(len(topic)) - first
    is_model = rank < models[topic]
    partners = np.where(is_model, 0, models[topic])
    share = np.where(is_model, rank, offsets(partners)[:-1])
    return Pairs(topic, is_model, share, owners(partners), ranges(first, partners))
