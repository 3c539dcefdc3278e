"""Simulated scores and judgments, for timing and calibrating the statistics."""

import numpy as np
import pandas as pd


def effects(random: np.random.Generator, systems: int, topics: int, bias: float) -> np.ndarray:
    """Noise for each summary, plus `bias` times an effect of its system and one of its topic."""
    shared = random.normal(size=(systems, 1)) + random.normal(size=topics)
    return random.normal(size=(systems, topics)) + bias * shared


def campaign(
    random: np.random.Generator, systems: int, topics: int, bias: float = 0.3
) -> list[np.ndarray]:
    """Two equally good metrics and a judgment: each is the true quality plus errors of its own."""
    quality = effects(random, systems, topics, 0.5)
    return [quality + effects(random, systems, topics, bias) for _ in range(3)]


def frame(**columns: np.ndarray) -> pd.DataFrame:
    """Systems × topics arrays as a table with a row for each summary."""
    system, topic = np.indices(next(iter(columns.values())).shape).reshape(2, -1)
    scores = {name: values.ravel() for name, values in columns.items()}
    return pd.DataFrame({"system": system.astype(str), "topic": topic.astype(str), **scores})
