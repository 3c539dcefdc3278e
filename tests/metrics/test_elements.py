import os
from importlib import metadata
from importlib.util import find_spec

import pytest

import evalkit
from evalkit.text import dependencies

parser = pytest.mark.skipif(
    not (find_spec(dependencies.PIPELINE) or os.environ.get("CI")),
    reason=f"needs python -m spacy download {dependencies.PIPELINE}",
)


def pairs(sentence):
    return [line for line in dependencies.parse([sentence])[sentence].split() if "|nil" not in line]


@parser
def test_the_elements_of_a_sentence():
    assert pairs("The farmer who sold two horses lives in a small town.") == [
        "lives|farmer|nsubj",
        "sold|farmer|nsubj",
        "farmer|sold|relcl",
        "horses|two|nummod",
        "sold|horses|dobj",
        "town|small|amod",
        "lives|town|in",
    ]


@parser
def test_a_passive_matches_its_active_and_swapped_roles_do_not():
    scorer = evalkit.Scorer(models="The dog chased the cat.", metrics="rouge-1,be-hm,be-hmr")
    assert scorer.score("The cat was chased by the dog.")["be-hmr-f"] == 1
    swapped = scorer.score("The cat chased the dog.")
    assert [swapped[f"{name}-f"] for name in ("rouge-1", "be-hm", "be-hmr")] == [1, 1, 0]
    assert "|parser:en_core_web_sm-" in scorer.signature


@parser
def test_a_campaign_scores_as_its_elements_do(fixtures):
    campaign = evalkit.read_campaign(peers=fixtures / "peers", models=fixtures / "models")
    topic = next(campaign.by_topic())
    peer, *models = (
        "".join(map(dependencies.parse(lines := text.splitlines()).get, lines))
        for text in (topic.peers[0], *topic.models)
    )
    expected = evalkit.score_one(peer=peer, models=models, metrics="be-hm")["be-hm-r"]
    assert evalkit.score(campaign, metrics="be-hm")["be-hm-r"][0, 0] == expected > 0


@parser
@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"peer": "hunt|owls|subj", "models": "Owls hunt."}, "in one form"),
        ({"peer": "Eulen jagen.", "models": "Eulen jagen.", "language": "de"}, "only English"),
        ({"peer": "owls hunt " * 600, "models": "Owls hunt."}, "parser's limit"),
    ],
)
def test_refusals(texts, message):
    with pytest.raises(evalkit.InputError, match=message):
        evalkit.score_one(**texts, metrics="be-hm")


def test_only_plain_text_needs_the_parser(monkeypatch):
    def version(name):
        raise metadata.PackageNotFoundError(name)

    dependencies.parser_version.cache_clear()
    monkeypatch.setattr(metadata, "version", version)
    texts = {"peer": "hunt|owls|subj", "models": "hunt|owls|subj\nhunt|mice|obj"}
    assert evalkit.score_one(**texts, metrics="be-hm")["be-hm-r"] == 0.5
    with pytest.raises(evalkit.InputError, match="separate run"):
        evalkit.score_one(**texts, metrics="be-hm,rouge-1")
    with pytest.raises(evalkit.InputError, match="spacy download en_core_web_sm"):
        evalkit.score_one(peer="Owls hunt.", models="Owls hunt.", metrics="be-hm")
