"""Text as people really bring it, through the batch call and the single call."""

import warnings

import numpy as np
import pandas as pd
import pytest

import evalkit
from evalkit import InputError, Notice


@pytest.fixture(params=["batch", "single"])
def one(request):
    def batch(peer, models, **options):
        scores = evalkit.score(peers=[peer], models=[models], **options)
        return {measure: scores[measure].item() for measure in scores}

    def single(peer, models, **options):
        return evalkit.score_one(peer=peer, models=models, **options)

    return batch if request.param == "batch" else single


@pytest.mark.parametrize(
    ("peer", "model", "metric", "value"),
    [
        ("река течёт быстро", "река течёт медленно", "rouge-1", 2 / 3),
        ("река течёт быстро", "река течёт медленно", "rouge-2", 1 / 2),
        ("山很高", "山很美", "rouge-1", 2 / 3),
        ("山很高", "山很美", "rouge-2", 1 / 2),
        ("très tôt", "très tard", "rouge-1", 1 / 2),
        ("schön", "schän", "rouge-1", 0),
        ("caf\u00e9", "cafe\u0301", "rouge-1", 1),
        ("children walked", "child walks", "rouge-1", 1),
        ("warm bread", "warm bread", "rouge-2", 1),
        ("U.S.-led", "u s led", "rouge-3", 1),
    ],
)
def test_words(one, peer, model, metric, value):
    assert list(one(peer, model, metrics=metric).values()) == pytest.approx([value] * 3)


@pytest.mark.parametrize(
    "form", ["{} {}", "{}\n{}", "{}<n>{}", "{}<q>{}", "<t> {} </t> <t> {} </t>"]
)
def test_sentences_however_they_are_marked(one, form):
    peer, model = form.format("Owls hunt.", "Mice hide."), form.format("Mice hide.", "Owls hunt.")
    found = one(peer, model, metrics="rouge-l,rouge-l-flat")
    assert list(found.values()) == [1, 1, 1, 0.5, 0.5, 0.5]


def test_options(one):
    assert one("children walked", "child walks", stem=False)["rouge-1-f"] == 0
    assert one("oak and the elm", "oak or elm", stopwords="drop")["rouge-2-f"] == 1
    assert one("oak elm ash", "oak elm fir yew", max_words=2)["rouge-1-f"] == 1
    assert one("oak\nelmwood", "oak\nelms", max_bytes=6, stem=False)["rouge-1-f"] == 1
    assert (
        one("Owls hunt. Mice hide.", "Mice hide. Owls hunt.", sentences="lines")["rouge-l-f"] == 0.5
    )


def test_several_models(one):
    models = ["oak elm", "oak ash fir yew"]
    pooled = one("oak elm", models)
    assert (pooled["rouge-1-p"], pooled["rouge-1-r"]) == (3 / 4, 1 / 2)
    assert one("oak elm", models, multi_model="best-f")["rouge-1-f"] == 1
    assert one("oak elm", models, jackknife=True)["rouge-1-r"] == (1 + 1 / 4) / 2
    assert one("oak elm", models[0], jackknife=True)["rouge-1-r"] == 1
    # Both have a recall of 1, so the first counts.
    assert one("oak elm", ["oak", "oak elm"], multi_model="best-recall")["rouge-1-p"] == 1 / 2
    assert (
        one("oak elm", {"z": "oak", "a": "oak elm"}, multi_model="best-recall")["rouge-1-p"]
        == 1 / 2
    )


def test_empty_peers_score_0_with_one_notice():
    with pytest.warns(Notice, match="2 texts without words.*topic 1, .*topic 2$") as notices:
        scores = evalkit.score(peers=["", "...", "snow fell"], models=["snow fell"] * 3)
    assert len(notices) == 1
    assert scores["rouge-1-f"].tolist() == [[0, 0, 1]]
    assert scores.means()["rouge-1-f"].item() == 1 / 3


def test_wordless_models(one):
    with pytest.raises(InputError, match=r"topic.* has no model with words"):
        one("calm sea", "?!")
    with pytest.warns(Notice, match="left out: model 1"):
        assert one("calm sea", ["?!", "calm sea"])["rouge-1-p"] == 1
    assert one("calm sea", "it is", stopwords="drop")["rouge-1-p"] == 0


@pytest.mark.parametrize("profile", ["rouge155", "rouge-score"])
def test_ascii_profiles_keep_their_number_and_name_the_cure(one, profile):
    with pytest.warns(Notice, match="drops most of.*`default`"):
        assert one("река течёт", "река течёт", profile=profile)["rouge-1-f"] == 0
    with pytest.warns(Notice, match="markers.*`default`"):
        assert one("calm sea", "<t> calm sea </t>", profile=profile)["rouge-1-r"] == 1 / 2
    with warnings.catch_warnings(action="error"):
        one("the “calm” sea", "a café by the sea", profile=profile)


@pytest.mark.parametrize("bad", [None, float("nan"), 3, b"bytes"])
def test_what_is_not_a_text_is_named(bad):
    with pytest.raises(InputError, match=r"peers\[1\] is"):
        evalkit.score(peers=["a", bad], models=["a", "b"])
    with pytest.raises(InputError, match=r"peers\['s'\]\['t'\] is"):
        evalkit.score(peers={"s": {"t": bad}}, models={"t": "a"})
    with pytest.raises(InputError, match=r"models\[1\]\[0\] is"):
        evalkit.score(peers=["a", "b"], models=["a", [bad]])
    with pytest.raises(InputError, match="peer is"):
        evalkit.score_one(peer=bad, models="a")


def test_a_lone_string_of_models_is_one_model_or_a_path():
    assert evalkit.score(peers=["warm bread"], models="warm bread")["rouge-2-f"].item() == 1
    with pytest.raises(InputError, match="no file or folder"):
        evalkit.score(peers=["warm bread"], models="my models.txt")


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ({0: "oak", 1: "elm"}, "counts its topics from 0"),
        ([__file__], "names of files"),
        ([{"topic": "1", "text": "oak"}], "is a record"),
    ],
)
def test_models_that_would_be_misread(models, message):
    with pytest.raises(InputError, match=message):
        evalkit.score(peers=["oak"], models=models)


def test_ordered_collections_are_lists_and_others_are_refused():
    texts = ["oak elm", "ash fir"]
    for given in (tuple(texts), np.array(texts), pd.Series(texts, index=[7, 3]), iter(texts)):
        assert evalkit.score(peers=given, models=texts)["rouge-2-f"].tolist() == [[1, 1]]
    for given in (set(texts), pd.DataFrame({"a": texts, "b": texts}), {"1": "oak", "2": "elm"}, []):
        with pytest.raises(InputError):
            evalkit.score(peers=given, models=texts)
    with pytest.raises(InputError, match="peers has 1 item but models has 2"):
        evalkit.score(peers=texts[:1], models=texts)
    with pytest.raises(InputError, match="give every system a list, or every system"):
        evalkit.score(peers={"a": texts, "b": {"1": "oak"}}, models=texts)


@pytest.mark.parametrize("jackknife", [False, True])
def test_an_author_is_scored_once_against_the_others(jackknife):
    models = {"t": {"A": "oak elm", "B": "oak ash", "C": "fir yew"}}
    peers = {"A": {"t": "oak elm\n"}, "B": {"t": "oak elm"}, "copy": {"t": "oak elm"}}
    scores = evalkit.score(peers=peers, models=models, jackknife=jackknife)
    assert scores.is_author.ravel().tolist() == [True, False, False]
    assert scores["rouge-1-r"].ravel().tolist() == [1 / 4, 1 / 2, 1 / 2]


def test_an_author_with_no_other_model_has_no_score():
    with pytest.warns(Notice, match="left unscored"):
        scores = evalkit.score(peers={"A": ["oak"], "x": ["oak"]}, models=[{"A": "oak"}])
    np.testing.assert_array_equal(scores["rouge-1-r"], [[np.nan], [1]])
    assert scores.means()["topics"].tolist() == [0, 1]


def test_a_system_that_lacks_topics():
    peers = {"all": {"a": "oak", "b": "ash"}, "some": {"a": "oak"}}
    with pytest.warns(Notice, match="some has 1.*only systems with the same topics are ranked"):
        scores = evalkit.score(peers=peers, models={"a": "oak", "b": "elm"})
    assert scores.means()[["topics", "rouge-1-r"]].values.tolist() == [[2, 0.5], [1, 1]]
    assert len(scores.to_frame()) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": "rougeL"}, "called rouge-l-flat"),
        ({"metrics": ["bleu"]}, "unknown metric"),
        ({"metrics": []}, "no metric"),
        ({"metrics": "rouge-0"}, "from 1 to"),
        ({"metrics": "softpan"}, "needs pyramids"),
        ({"profile": "perl"}, "unknown profile"),
        ({"stem": "no"}, "True or False"),
        ({"stopwords": True}, "keep, drop"),
        ({"max_words": 0}, "whole number"),
        ({"max_words": 5, "max_bytes": 5}, "one limit"),
        ({"resamples": 10**9}, "whole number"),
    ],
)
def test_bad_options(one, options, message):
    with pytest.raises(InputError, match=message):
        one("oak", "oak", **options)


def test_a_misspelt_keyword_is_not_ignored(one):
    with pytest.raises(TypeError, match="stemming"):
        one("oak", "oak", stemming=False)
