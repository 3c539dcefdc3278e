"""Faithfulness beside asking about every passage, and with a very long source."""

import os
from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

import evalkit
from benchmarks.harness import Row, timed
from benchmarks.quality.faithfulness_data import Summary, check, check_exhaustively, read
from evalkit.neural.checker import load_checker


def _score(summaries: list[Summary], source: str) -> None:
    peers = {str(at): [summary.peer] for at, summary in enumerate(summaries)}
    evalkit.score(peers=peers, sources=[source], metrics="faithfulness", progress=False)


def rows() -> Iterator[Row]:
    sample = read("summeval", topics=1)[::4]
    source, checker = sample[0].source, load_checker()
    unasked = check(sample, lambda pairs: np.ones(len(pairs)))
    others = dict.fromkeys(summary.source for summary in read("aggrefact-xsum"))
    book = "\n\n".join([*list(others)[:310], source])
    with patch.dict(os.environ, EVALKIT_CACHE="off"):
        _score([Summary("The checker is loaded.", "", 0, False)], "It loads.")
        seconds, _ = timed(lambda: _score(sample, source))
        slow, _ = timed(lambda: check_exhaustively(unasked, checker))
        long, _ = timed(lambda: _score(sample, book))
    case = f"{len(sample)} summaries of a SummEval article"
    yield Row(case, "batch call", seconds, "every passage", slow, note="no cache; loading apart")
    yield Row(f"the same, at the end of {len(book.split()):,} words", "batch call", long)
