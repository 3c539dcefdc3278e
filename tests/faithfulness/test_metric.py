"""The metric through the calls and the command, with a function as its checker."""

import pytest

import evalkit
from evalkit import InputError

PEERS = {
    "true": ["Divers found deep cracks. Feed is scarce.", "The library will close."],
    "false": ["Divers found deep cracks. Peter Walsh resigned.", "The library will grow."],
}


@pytest.fixture
def texts(article):
    return {"peers": PEERS, "sources": [article, "The library will close in June."]}


def test_the_mean_and_the_least_of_a_functions_answers(judge, texts):
    scores = evalkit.score(**texts, metrics=["faithfulness"], checker=judge)
    assert scores.systems == ["false", "true"]
    assert scores.columns["faithfulness"].tolist() == [[0.5, 0.1], [0.9, 0.9]]
    assert scores.columns["faithfulness-min"].tolist() == [[0.1, 0.1], [0.9, 0.9]]
    # All topics share a batch, and a sentence that two peers have is asked once.
    assert [len(batch) for batch in judge.batches] == [5, 1]
    assert "checker:Judge" in scores.signature


def test_a_function_is_cached_only_under_its_own_name(judge, texts):
    def asked():
        judge.batches.clear()
        evalkit.score(**texts, metrics=["faithfulness"], checker=judge)
        return len(judge.pairs)

    assert [asked(), asked()] == [6, 6]
    judge.cache_name = "all words, first version"
    assert [asked(), asked()] == [6, 0]


def test_the_sentences_of_a_run_weakest_first(judge, texts):
    found = evalkit.check_claims(**texts, checker=judge)
    assert list(found.probability) == [0.1, 0.1, 0.9, 0.9, 0.9, 0.9]
    assert found.iloc[1].to_dict() == {
        "system": "false",
        "topic": "2",
        "probability": 0.1,
        "supported": False,
        "sentence": "The library will grow.",
        "unsourced": "",
        "evidence": "The library will close in June.",
        "start": 0,
        "end": 22,
        "source": "1",
    }
    assert "faithfulness" in found.attrs["signature"]


def test_explain_has_the_claims_behind_the_scores(judge, article):
    peer = PEERS["false"][0]
    found = evalkit.explain(peer=peer, sources=[article], metrics=["faithfulness"], checker=judge)
    true, false = found.claims
    assert found.scores == {"faithfulness": 0.5, "faithfulness-min": 0.1}
    assert article[slice(*true.evidence[0].span)].startswith("Divers found deep cracks in")
    assert [peer[slice(*span)] for span in false.unsourced] == ["Peter Walsh"]


def test_sources_are_needed(judge, texts):
    with pytest.raises(InputError, match="sources"):
        evalkit.score(peers=PEERS, models=texts["sources"], metrics="faithfulness", checker=judge)
    with pytest.raises(InputError, match="no source with words"):
        evalkit.score_one(
            peer="Feed is scarce.", sources="...", metrics="faithfulness", checker=judge
        )


def test_no_other_metric_has_sentences(judge, texts):
    with pytest.raises(InputError, match="only faithfulness"):
        evalkit.check_claims(**texts, metrics="coverage", checker=judge)
