"""Faithfulness beside asking about every passage, and with a very long source."""

import os
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

import evalkit
from benchmarks.harness import Row, timed
from benchmarks.quality.faithfulness_data import check, check_exhaustively, read
from evalkit.neural.checker import load_checker


def _score(peers: list[str], sources: list[str]) -> None:
    evalkit.score(peers=peers, sources=sources, metrics="faithfulness", progress=False)


def rows() -> Iterator[Row]:
    sample = read("summeval", topics=7)[::17]  # each of another article and another system
    peers, sources = [one.peer for one in sample], [one.source for one in sample]
    checker, unasked = load_checker(), check(sample, lambda pairs: np.ones(len(pairs)))
    others = dict.fromkeys(summary.source for summary in read("aggrefact-xsum"))
    book = "\n\n".join([*list(others)[:310], sources[0]])
    with patch.dict(os.environ, EVALKIT_CACHE="off"):
        _score(["The checker is loaded."], ["It has now loaded."])
        before = checker.network.tokens
        seconds, _ = timed(lambda: _score(peers, sources))
        ours = checker.network.tokens - before
        slow, _ = timed(lambda: check_exhaustively(unasked, checker))
        note = f"{ours:,} tokens for its {checker.network.tokens - before - ours:,}; no cache"
        long, _ = timed(lambda: _score(peers[:1], [book]))
    case = f"{len(sample)} SummEval summaries"
    yield Row(case, "batch call", seconds, "every passage", slow, note=note)
    yield Row(f"one summary of a source of {len(book.split()):,} words", "batch call", long)
