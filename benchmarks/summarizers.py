"""Kaur's SVMs beside plain scikit-learn, and the summarisers' commands and calls."""

import runpy
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import DATA, ROOT, Row, command, timed
from summarizers import Topic, load_model, read_corpus, train
from summarizers.kaur.marcu import core_extracts
from summarizers.systems import KAUR_SYSTEMS
from summarizers.targets import sentence_targets
from summarizers.validation import assign_folds

# By path, since an installed package may have taken the name `tests`.
plain_summaries = runpy.run_path(str(ROOT / "tests/summarizers/reference.py"))["plain_summaries"]

BIOASQ = DATA / "bioasq"
PLAIN = "plain scikit-learn"
SVMS = [name for name, system in KAUR_SYSTEMS.items() if system.trains]


def one_fold(case: str, topics: list[Topic]) -> Row:
    """Every SVM on the first of ten folds. The folds are alike, so one gives the table's ratio."""
    fold_of = assign_folds(topics, 10, 0)
    training = [topic for topic in topics if fold_of[topic.name]]
    test = [topic for topic in topics if not fold_of[topic.name]]
    seconds, ours = timed(lambda: [train(training, name).predict(test) for name in SVMS])
    targets = dict(zip(training, sentence_targets(training), strict=True))
    cores = dict(zip(training, core_extracts(training), strict=True))
    plain_seconds, plain = timed(
        lambda: [plain_summaries(name, training, test, targets.get, cores.get) for name in SVMS]
    )
    note = "one fold of ten; the plain version is handed its targets and Marcu's labels"
    return Row(case, "batch call", seconds, PLAIN, plain_seconds, ours == plain, note)


def commands(scratch: Path) -> Iterator[Row]:
    model, small = scratch / "model", ROOT / "fixtures" / "questions.json"
    for size, corpus in (("12", small), ("1,132", BIOASQ)):
        seconds, _ = command("train", corpus, "--system", "boosted", "-o", model)
        yield Row(f"train boosted, {size} questions", "command", seconds)
        seconds, _ = command("summarize", corpus, "--model", model, "-o", scratch)
        yield Row(f"summarize with boosted, {size} questions", "command", seconds)
    system, topics = load_model(model), read_corpus(BIOASQ)[:200]
    seconds, batch = timed(lambda: system.predict(topics))
    yield Row("summarize with boosted, 200 questions", "batch call", seconds)
    seconds, singly = timed(lambda: [system.predict([replace(topic)])[0] for topic in topics])
    yield Row(
        "summarize with boosted, 200 questions", "single call", seconds, agree=batch == singly
    )


def rows() -> Iterator[Row]:
    train(ROOT / "fixtures" / "questions.json", "svc-marcu")  # neither side is timed on imports
    yield one_fold("Kaur's seven SVMs, 90 questions", read_corpus(BIOASQ / "10B1_golden.json"))
    yield one_fold("Kaur's seven SVMs, 1,132 questions", read_corpus(BIOASQ))
    with tempfile.TemporaryDirectory() as scratch:
        yield from commands(Path(scratch))
