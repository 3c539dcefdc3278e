"""ROUGE from Python, in batches and in single calls, beside `rouge-score-rs`."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rouge_score_rs
from rouge_score.rouge_scorer import RougeScorer

import evalkit
from benchmarks.harness import ROOT, Row, timed
from benchmarks.workloads import THEIR_NAMES, duc, in_script, long_text, short_pairs
from evalkit.names import natural_order

ALL = list(THEIR_NAMES)
USUAL = ["rouge1", "rouge2", "rougeL"]


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _batch_calls(Path(folder))
    yield from _single_calls()


def close(ours, theirs, within: float = 1e-12) -> bool:
    return bool(np.allclose(ours, theirs, rtol=0, atol=within))


def _batch(folder: Path, case: str, peers, models, types, stem: bool, unicode: bool = False) -> Row:
    """`peers` is {system: [texts]}, and `models` has one text or a list for each topic."""
    pairs = [
        (peer, model)
        for system in natural_order(peers)
        for peer, given in zip(peers[system], models, strict=True)
        for model in ([given] if isinstance(given, str) else given)
    ]
    options = {"metrics": [THEIR_NAMES[name] for name in types], "stem": stem}
    options |= {"sentences": "lines"} if unicode else {"profile": "rouge-score"}
    job = {"peers": peers, "models": models, "options": options, "types": types, "unicode": unicode}
    job["predictions"], job["targets"] = zip(*pairs, strict=True)
    (folder / "in.json").write_text(json.dumps(job | {"summaries": len(peers) * len(models)}))

    def run(library: str):
        line = [
            sys.executable,
            "-m",
            "benchmarks.fresh",
            library,
            folder / "in.json",
            folder / "out.json",
        ]
        subprocess.run(line, cwd=ROOT, check=True)
        return json.loads((folder / "out.json").read_text())

    turns = [(run("ours"), run("rust")) for _ in range(3)]
    ours, theirs = (min(runs, key=lambda found: found[1]) for runs in zip(*turns, strict=True))
    note = f"imports: {ours[0]:.2f} s and {theirs[0]:.2f} s more"
    return Row(
        case, "batch call", ours[1], "rouge-score-rs", theirs[1], close(ours[2], theirs[2]), note
    )


def _batch_calls(folder: Path) -> Iterator[Row]:
    by_system, by_topic = duc()
    peers = {system: list(texts.values()) for system, texts in by_system.items()}
    yield _batch(
        folder, "DUC 2006; 1, 2, L, flat L; stemmed", peers, [*by_topic.values()], ALL, True
    )
    short, models = short_pairs(11_490)
    for types, names in ((ALL, "1, 2, L, flat L"), (USUAL, "1, 2, flat L")):
        for stem in (True, False):
            case = f"11,490 short pairs; {names}; {'stemmed' if stem else 'unstemmed'}"
            yield _batch(folder, case, {"a": short}, models, types, stem)
    yield _batch(folder, "100 short pairs; stemmed", {"a": short[:100]}, models[:100], ALL, True)
    russian = in_script(short, "а"), in_script(models, "а")
    yield _batch(
        folder, "11,490 pairs in Cyrillic", {"a": russian[0]}, russian[1], ALL, False, True
    )
    many = {str(at): short[at * 100 : at * 100 + 300] for at in range(100)}
    yield _batch(folder, "100 systems × 300 topics; stemmed", many, models[:300], ALL, True)
    long = [long_text(20_000, seed) for seed in range(2)]
    yield _batch(folder, "two texts of 20,000 words; stemmed", {"a": long[:1]}, long[1:], ALL, True)


def _single_calls() -> Iterator[Row]:
    pairs = list(zip(*short_pairs(2_000, seed=2), strict=True))
    for types, names, stem in (
        (ALL, "1, 2, L, flat L; stemmed", True),
        (USUAL, "1, 2, flat L; stemmed", True),
        (USUAL, "1, 2, flat L; unstemmed", False),
    ):
        options = {
            "profile": "rouge-score",
            "stem": stem,
            "metrics": [THEIR_NAMES[t] for t in types],
        }
        yield from _loops(f"score_one; {names}", pairs, types, options)
    model, candidates = pairs[0][1], [peer for peer, _ in pairs]
    score = evalkit.Scorer(models=model, **options).score
    seconds, ours = timed(lambda: [score(peer)["rouge-l-flat-f"] for peer in candidates], 3)
    scorer = rouge_score_rs.RougeScorer(USUAL)
    slow, theirs = timed(
        lambda: [scorer.score(model, peer)["rougeL"].fmeasure for peer in candidates], 3
    )
    times = seconds / len(pairs), "rouge-score-rs", slow / len(pairs)
    yield Row(f"Scorer.score; {names}", "single call", *times, close(ours, theirs))
    seconds = timed(
        lambda: [evalkit.score_one(peer=peer, models=model) for peer, model in pairs], 3
    )[0]
    yield Row("score_one; defaults", "single call", seconds / len(pairs))


def _loops(case: str, pairs, types: list[str], options: dict) -> Iterator[Row]:
    seconds, ours = timed(
        lambda: [evalkit.score_one(peer=p, models=m, **options) for p, m in pairs]
    )
    ours = [[one[f"{THEIR_NAMES[name]}-f"] for name in types] for one in ours]
    for peer, kind in (
        ("rouge-score", RougeScorer),
        ("rouge-score-rs", rouge_score_rs.RougeScorer),
    ):
        score = kind(types, options["stem"]).score
        slow, theirs = timed(lambda score=score: [score(m, p) for p, m in pairs])
        agree = close(ours, [[one[name].fmeasure for name in types] for one in theirs])
        yield Row(case, "single call", seconds / len(pairs), peer, slow / len(pairs), agree)
