"""The `rouge-score` profile against that package, on every summary. It takes some minutes."""

import warnings

from rouge_score.rouge_scorer import RougeScorer

import evalkit
from benchmarks.harness import DATA
from benchmarks.workloads import THEIR_NAMES
from evalkit.readers.campaigns import read_campaign

CAMPAIGNS = {
    "REALSumm": {"peers": DATA / "realsumm/summaries", "models": DATA / "realsumm/references.txt"},
    "DUC 2006": {"peers": DATA / "duc2006/peers", "models": DATA / "duc2006/models"},
}


def differences(peers, models, stem: bool, every: int = 1) -> list[float]:
    """The largest difference in any measure, for each system summary."""
    scores = evalkit.score(
        peers=peers, models=models, metrics=THEIR_NAMES.values(), profile="rouge-score", stem=stem
    )
    oracle = RougeScorer(list(THEIR_NAMES), use_stemmer=stem)
    cases = [
        (scores.systems.index(system), at, peer, topic.models)
        for at, topic in enumerate(read_campaign(peers=peers, models=models).by_topic())
        for system, peer in zip(topic.systems, topic.peers, strict=True)
        if system not in topic.authors
    ]
    return [
        max(
            abs(scores[f"{THEIR_NAMES[name]}-{part}"][system, topic] - value)
            for name, found in oracle.score_multi(texts, peer).items()
            for part, value in zip("prf", found, strict=True)
        )
        for system, topic, peer, texts in cases[::every]
    ]


if __name__ == "__main__":
    warnings.simplefilter("ignore", evalkit.Notice)
    for name, given in CAMPAIGNS.items():
        for stem in (False, True):
            found = differences(**given, stem=stem)
            print(f"{name}, stem={stem}: {len(found)} summaries, worst {max(found):.1e}")
