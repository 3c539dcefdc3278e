import numpy as np
import pytest
lazy import bert_score
lazy import transformers

import evalkit
from evalkit.neural.layers import LAYERS, best_layer, full_name
from evalkit.neural.network import load_network

PEERS = [
    "The storm closed the harbour on Monday.",
    "  Ferries stayed in port.\nNobody  was hurt, said Zoë Müller (aged 45). ",
    "Rain.",
]
MODELS = [
    "A gale shut the port.",
    "Nobody was injured when ferries were kept in harbour on Monday.",
]
MEASURES = ["bertscore-p", "bertscore-r", "bertscore-f"]


def ours(metric, peers=PEERS, models=MODELS, **options):
    scores = evalkit.score(peers=peers, models=[models] * len(peers), metrics=metric, **options)
    return np.array([scores[measure][0] for measure in MEASURES])


def theirs(scorer):
    return np.array(scorer.score(PEERS, [MODELS] * len(PEERS)))


@pytest.fixture
def small_metric(embedder):
    return f"bertscore:{embedder.name}:4"


def test_it_equals_bert_score_with_wordpiece(embedder, small_metric):
    scorer = bert_score.BERTScorer(str(embedder.folder), num_layers=4)
    assert ours(small_metric) == pytest.approx(theirs(scorer), abs=1e-5)


def test_it_equals_bert_score_with_roberta(fetch):
    folder = str(fetch("FacebookAI/roberta-base").folder)
    scorer = bert_score.BERTScorer(folder, num_layers=2)
    bare = ours("bertscore:roberta-base:2:no-space")
    assert bare == pytest.approx(theirs(scorer), abs=1e-5)
    # bert-score asks for the space in a way that transformers has ignored since version 5.
    scorer._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    assert ours("bertscore:roberta-base:2") == pytest.approx(theirs(scorer), abs=1e-5)
    assert abs(bare - theirs(scorer)).max() > 1e-3


def test_the_layers_are_bert_score_s():
    known = {name.rpartition("/")[2]: at for name, at in bert_score.utils.model2layers.items()}
    assert {name: known[name.partition("/")[2]] for name in LAYERS} == LAYERS
    assert best_layer(full_name("roberta-large")) == best_layer("/copies/roberta-large") == 17


def test_the_end_of_a_long_text_counts(embedder, small_metric, monkeypatch):
    monkeypatch.setattr(load_network(embedder, "cpu", layer=4), "limit", 24)
    filler = "Prices rose in the spring and fell in the autumn. " * 4
    recall = ours(small_metric, [filler, filler + MODELS[0]], MODELS[:1])[1]
    assert recall[1] > recall[0] + 0.2


def test_the_jackknife_leaves_each_model_out(small_metric):
    three = [*MODELS, "Heavy rain fell."]
    sets = [ours(small_metric, models=three[:at] + three[at + 1 :]) for at in range(3)]
    assert ours(small_metric, models=three, jackknife=True) == pytest.approx(np.mean(sets, axis=0))


def test_an_empty_peer_scores_0_and_markers_are_not_tokens(small_metric):
    with pytest.warns(evalkit.Notice, match="without words scored 0|removed"):
        found = ours(small_metric, ["", PEERS[0], f"<t> {PEERS[0]} </t>"])
    assert found[:, 0].tolist() == [0, 0, 0]
    assert found[:, 1].tolist() == found[:, 2].tolist()


def test_a_second_run_needs_no_network(small_metric):
    assert ours(small_metric).tolist() == ours(small_metric, device="cache").tolist()


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("bertscore:some/encoder", "as in bertscore:some/encoder:9"),
        ("bertscore,bertscore:roberta-base", "the same columns"),
        ("bertscore:sentence-transformers/all-MiniLM-L6-v2:7", "only 6 layers"),
    ],
)
def test_names_that_cannot_be_scored(embedder, metric, message):
    with pytest.raises(evalkit.InputError, match=message):
        ours(metric)


def test_the_default_follows_the_language(embedder, monkeypatch):
    asked = []

    def find(name, device):
        asked.append(name)
        return embedder

    monkeypatch.setattr("evalkit.metrics.bertscore.find_checkpoint", find)
    monkeypatch.setattr("evalkit.metrics.bertscore.best_layer", lambda name: 4)
    german = ["Der Sturm hat am Montag den Hafen und die Brücke geschlossen."]
    with pytest.raises(evalkit.InputError, match=r"seem to be in German.*--language de"):
        ours("bertscore", german, german)
    assert ours("bertscore", german, german, language="de") == pytest.approx(1)
    assert asked[-1] == "google-bert/bert-base-multilingual-cased"
