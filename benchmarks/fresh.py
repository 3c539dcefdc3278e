"""One batch call in a fresh process, so that no cache is warm: `LIBRARY INPUT.json OUTPUT.json`."""

import json
import sys
import time
import warnings
from pathlib import Path


def ours(job: dict):
    from evalkit import score

    yield
    scores = score(peers=job["peers"], models=job["models"], **job["options"])
    yield
    # By system, then topic, as the peer's pairs are listed.
    yield [scores[name].ravel().tolist() for name in scores if name.endswith("-f")]


def rust(job: dict):
    from rouge_score_rs import RougeScorer, tokenizers

    yield
    tokenizer = tokenizers.UnicodeTokenizer() if job["unicode"] else None
    scorer = RougeScorer(job["types"], job["options"]["stem"], tokenizer=tokenizer)
    found = scorer.score_batch(job["targets"], job["predictions"])
    yield
    each = len(found) // job["summaries"]  # models
    yield [
        [
            max(one[name].fmeasure for one in found[at : at + each])
            for at in range(0, len(found), each)
        ]
        for name in job["types"]
    ]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    library, given, output = sys.argv[1:]
    steps, times = globals()[library](json.loads(Path(given).read_text())), []
    for _ in ("import", "call"):
        start = time.perf_counter()
        next(steps)
        times.append(time.perf_counter() - start)
    Path(output).write_text(json.dumps([*times, next(steps)]))
