"""The summarisers for news: `lexrank` and `textrank` beside sumy, and each on DUC 2006."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks.harness import DATA, Row, command, timed
from benchmarks.sumy_peer import SUMY, summeval, sumy_summary
from summarizers import Topic, make_system, read_corpus

DUC = DATA / "duc2006"


def beside_sumy(case: str, topics: list[Topic]) -> Iterator[Row]:
    note = "our time includes splitting the sentences, which sumy is given"
    for name in SUMY:
        system = make_system(name)
        slow, _ = timed(lambda name=name: [*map(partial(sumy_summary, name), topics)])
        seconds, batch = timed(lambda s=system: s.predict([*map(replace, topics)]), 3)
        yield Row(f"{name}: {case}", "batch call", seconds, "sumy", slow, note=note)
        seconds, singly = timed(lambda s=system: [s.predict([replace(t)])[0] for t in topics], 3)
        yield Row(f"{name}: {case}", "single call", seconds, "sumy", slow, batch == singly)


def rows() -> Iterator[Row]:
    yield from beside_sumy("SummEval's 100 articles", summeval())
    yield from beside_sumy("2 topics of DUC 2006", read_corpus(DUC)[:2])
    with tempfile.TemporaryDirectory() as out:
        seconds, _ = command("train", DUC, "--system", "uam-svm", "-o", f"{out}/model")
        yield Row("uam-svm: training", "command", seconds)
        for name in ("uam-svm", "uam", "lexchain", "qasum", "defqa", "classy", "cover"):
            system = ["--model", f"{out}/model"] if name == "uam-svm" else ["--system", name]
            seconds, _ = command("summarize", DUC, *system, "-o", out)
            yield Row(f"{name}: 50 topics", "command", seconds)
