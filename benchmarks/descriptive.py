"""The descriptive metrics beside the default ROUGE, and the cost of a user's function."""

from collections.abc import Iterator
from functools import partial

import evalkit
from benchmarks.harness import DATA, Row, timed
from benchmarks.workloads import long_text, short_pairs

ALL = "words,sentences,repetition,compression,coverage,density,novel-1,novel-2,novel-3,novel-4"


def _beside_rouge(case: str, peers: object, sources: object) -> Row:
    """ROUGE gets the same words, with the sources for its models."""
    ours = evalkit.read_campaign(peers=peers, sources=sources)
    theirs = evalkit.read_campaign(peers=peers, models=sources)
    seconds = timed(partial(evalkit.score, ours, metrics=ALL), 3)[0]
    return Row(case, "batch call", seconds, "ROUGE", timed(partial(evalkit.score, theirs), 3)[0])


def _length(peer: str, models: list[str]) -> float:
    return len(peer) / len(models[0])


def rows() -> Iterator[Row]:
    for name in ("summeval", "rose-xsum"):
        folder = DATA / "judged" / name
        yield _beside_rouge(f"all ten on {name}", folder / "peers.jsonl", folder / "sources.jsonl")
    for words in (10_000, 100_000):
        source = long_text(words, seed=0)
        yield _beside_rouge(f"a source of {words:,} words", [source[-words:]], [source])
    peers, models = short_pairs(10_000)
    one = partial(evalkit.score_one, peer=peers[0], sources=long_text(500, seed=1))
    yield Row("the five defaults, a source of 500 words", "single call", timed(one, 20)[0])
    own = partial(evalkit.score, peers=peers, models=models, metrics=[_length])
    yield Row("a user's function on 10,000 pairs", "batch call", timed(own, 3)[0])
