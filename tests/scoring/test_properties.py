import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evalkit
from evalkit.rouge.variants import parse_variant
from evalkit.scoring import chunks
from tests.rouge import reference

METRICS = ["rouge-1", "rouge-2", "rouge-s2", "rouge-su4", "rouge-l", "rouge-l-flat"]
WORDS = ["oak", "elm", "ash", "fir", "yew", "дуб", "山"]
sentences = st.lists(st.sampled_from(WORDS), min_size=2, max_size=8).map(" ".join)
texts = st.lists(sentences, min_size=1, max_size=3).map("\n".join)
topics = st.lists(st.tuples(texts, st.lists(texts, min_size=1, max_size=4)), min_size=1, max_size=6)
pooling = st.fixed_dictionaries(
    {
        "multi_model": st.sampled_from(["pooled", "best-recall", "best-f"]),
        "jackknife": st.booleans(),
    }
)


def plain_score(peer, models, metric, multi_model, jackknife):
    if jackknife and len(models) > 1:
        rest = [models[:out] + models[out + 1 :] for out in range(len(models))]
        return np.mean([plain_score(peer, these, metric, multi_model, False) for these in rest], 0)

    def measures(hits, model_total, peer_total):
        r, p = ((hits / total) ** (1 / metric.weight) for total in (model_total, peer_total))
        return r, p, 2 * p * r / (p + r) if hits else 0

    def split(text):
        return [line.split() for line in text.split("\n")]

    counts = [reference.counts(split(peer), split(model), metric) for model in models]
    if multi_model == "pooled":
        return measures(*np.sum(counts, axis=0))
    if multi_model == "best-f":
        return max((measures(*each) for each in counts), key=lambda found: found[2])
    return measures(*max(counts, key=lambda each: each[0] / each[1] ** (1 / metric.weight)))


@given(topics, pooling)
def test_both_calls_equal_the_plain_version(campaign, options):
    peers, models = zip(*campaign, strict=True)
    names = [*METRICS, "rouge-w-1.2"]
    scores = evalkit.score(peers=peers, models=models, metrics=names, **options)
    for at, (peer, theirs) in enumerate(campaign):
        expected = [plain_score(peer, theirs, parse_variant(name), **options) for name in names]
        assert scores.values[:, 0, at] == pytest.approx(np.ravel(expected), abs=1e-12)
        alone = evalkit.score_one(peer=peer, models=theirs, metrics=METRICS, **options)
        assert list(alone.values()) == scores.values[:-3, 0, at].tolist()


@given(texts)
def test_a_text_against_itself_scores_1(text):
    assert (evalkit.score(peers=[text], models=[text], metrics=METRICS).values == 1).all()


@given(texts, texts)
def test_swapping_peer_and_model_swaps_precision_and_recall(one, other):
    """Not so the union LCS, which is defined from the model's side."""
    names = [name for name in METRICS if name != "rouge-l"]
    scores = evalkit.score(peers=[one, other], models=[other, one], metrics=names)
    for name in names:
        assert scores[f"{name}-r"].tolist() == scores[f"{name}-p"][:, ::-1].tolist()


@given(topics, st.randoms(use_true_random=False))
def test_neither_order_nor_size_of_the_batch_matters(campaign, rng):
    def scored(these):
        peers, models = zip(*these, strict=True)
        return evalkit.score(peers=peers, models=models, metrics=[*METRICS, "rouge-w"]).values

    chosen = rng.choices(range(len(campaign)), k=rng.randint(1, 12))
    assert (scored([campaign[at] for at in chosen]) == scored(campaign)[..., chosen]).all()


@pytest.mark.parametrize("jobs", [None, 1, 2])
def test_chunks_and_jobs_change_nothing(fixtures, monkeypatch, jobs):
    campaign = {"peers": fixtures / "peers", "models": fixtures / "models", "jackknife": True}
    whole = evalkit.score(**campaign)
    monkeypatch.setattr(chunks, "_CHUNK", 1200)  # less than a topic
    assert evalkit.score(**campaign, jobs=jobs).means().equals(whole.means())


def test_a_dask_cluster_gives_the_same_scores(fixtures, monkeypatch):
    distributed = pytest.importorskip("distributed")
    campaign = {"peers": fixtures / "peers", "models": fixtures / "models"}
    expected = evalkit.score(**campaign).values
    monkeypatch.setattr(chunks, "_CHUNK", 3000)
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:
        assert (
            evalkit.score(**campaign, cluster=cluster.scheduler_address).values == expected
        ).all()
        loaded = client.run(lambda: "evalkit.rouge.engine" in __import__("sys").modules)
    assert any(loaded.values())


def test_a_scorer_equals_score_one():
    models, peers = ["oak elm ash", "fir elm"], ["oak elm", "fir", "oak elm " * 2000]
    scorer = evalkit.Scorer(models=models, metrics="rouge-2,rouge-l")
    expected = [
        evalkit.score_one(peer=peer, models=models, metrics="rouge-2,rouge-l") for peer in peers
    ]
    assert [scorer.score(peer) for peer in peers] == expected
    assert scorer.score_many(peers)["rouge-l-p"].ravel().tolist() == [
        1 / 2 + 1 / 4,
        1 / 2,
        3 / 8000,
    ]
