import csv

import numpy as np
import pytest

import evalkit

pytestmark = pytest.mark.filterwarnings("ignore:SemPan's blend was fitted")

SCUS = ["Ana Reyes resigned as mayor", "Snow closed the mountain pass", "The council raised taxes"]
PEER = "Ana Reyes ran the town for years. Snow fell. On Monday she resigned as mayor."


def says(answer, asked=None):
    def judge(pairs):
        if asked is not None:
            asked.extend(pairs)
        return [answer] * len(pairs)

    return judge


def sempan(peer, checker, scus=SCUS, **options):
    scores = evalkit.score_one(
        peer=peer, pyramids=scus, metrics="sempan", checker=checker, **options
    )
    return scores["sempan"]


def test_a_real_checker_prefers_the_true_peer(small, fixtures):
    with (fixtures.parent / "benchmarks/quality/contrasts.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    scores = evalkit.score(
        peers={side: [row[side] for row in rows] for side in ("false", "true")},
        pyramids=[[row["scu"]] for row in rows],
        metrics="softpan,sempan",
        checker=small.name,
    )
    soft, sem = ((scores[one][1] > scores[one][0]).mean() for one in ("softpan", "sempan"))
    assert sem >= 0.85 > soft


def test_a_paraphrase_without_a_shared_word_gains(small):
    scus = ["The doctor bought a car"]
    paraphrase = sempan("A physician purchased an automobile.", small.name, scus)
    assert paraphrase > 0.3 > 0.1 > sempan("A violinist missed a train.", small.name, scus)


def test_the_premise_holds_the_name_behind_a_pronoun():
    sempan(PEER, says(1, asked := []))
    premise = "Ana Reyes ran the town for years. On Monday she resigned as mayor."
    assert (premise, SCUS[0]) in asked
    assert SCUS[2] not in [claim for _, claim in asked]


def test_the_score_is_the_weighted_sum_of_what_is_shown(fixtures):
    peer = (fixtures / "peers/abstract/bees.txt").read_text()
    pyramid = fixtures / "pyramids/bees.pyr"
    match = evalkit.match_scus(peer=peer, pyramid=pyramid, method="sempan", checker=says(0.9))
    observed = sum(scu.weight * scu.sempan.probability for scu in match.scus)
    assert match.sempan == pytest.approx(observed / match.pyramid.ideal_weight)
    assert match.sempan == pytest.approx(sempan(peer, says(0.9), pyramid))


@pytest.mark.parametrize("pyramids", ["pyramids", "auto"])
def test_a_firmer_yes_never_lowers_a_score(fixtures, pyramids):
    inputs = {"peers": fixtures / "peers", "models": fixtures / "models", "metrics": "sempan"}
    inputs["pyramids"] = pyramids if pyramids == "auto" else fixtures / pyramids
    tables = [evalkit.score(**inputs, checker=says(one))["sempan"] for one in (0, 0.3, 0.7, 1)]
    assert (np.diff(tables, axis=0) >= 0).all()
    assert tables[-1].mean() > 1.5 * tables[0].mean()


@pytest.mark.parametrize("peer", ["", "...", "of the"])
def test_a_peer_without_content_scores_0_whatever_the_checker_says(peer):
    assert sempan(peer, says(1)) == 0


def test_a_copy_of_the_model_needs_no_question():
    text = "Snow closed the mountain pass on Monday. The council raised taxes."
    scores = evalkit.score_one(
        peer=text, models=text, pyramids="auto", metrics="sempan", checker=says(0, asked := [])
    )
    assert (scores["sempan"], asked) == (1, [])


def test_a_copy_within_a_denial_is_checked():
    assert sempan(f"It is false that {SCUS[0]}.", says(0), SCUS[:1]) < 0.3


def test_explanations_and_annotations_point_at_the_sentence(tmp_path):
    shown = evalkit.explain(peer=PEER, pyramids=SCUS, metrics="sempan", checker=says(1))
    verdict = shown.verdicts["SemPan"][0]
    assert verdict.found
    assert PEER[slice(*verdict.span)] == "On Monday she resigned as mayor."
    for answer in (0, 1):
        [path] = evalkit.annotate(
            peers=[PEER],
            pyramids=[SCUS],
            output=tmp_path / str(answer),
            method="sempan",
            checker=says(answer),
        )
        assert ("SemPan" in path.read_text()) == answer


def test_the_signature_names_the_weights_and_the_cache_repeats_the_run(small):
    inputs = {"peers": [PEER], "pyramids": [SCUS], "metrics": "sempan", "checker": small.name}
    first = evalkit.score(**inputs)
    assert f"checker:{small.name}|weights:{small.digest}" in first.signature
    again = evalkit.score(**inputs, signature=first.signature, device="cache")
    assert again["sempan"].tolist() == first["sempan"].tolist()
    with pytest.raises(evalkit.InputError, match="only where you name it yourself"):
        evalkit.score(peers=[PEER], pyramids=[SCUS], signature=first.signature)


def test_an_english_checker_refuses_german(small):
    german = "Der Sturm hat am Montag den Hafen und die Brücke geschlossen."
    with pytest.raises(evalkit.InputError, match="--language de"):
        sempan(german, small.name, ["Der Hafen ist geschlossen"])


def test_workers_give_the_same_scores_and_share_the_cache(fixtures):
    def judge(pairs):
        return [len(claim) / len(premise + claim) for premise, claim in pairs]

    judge.cache_name = "lengths"
    inputs = {"peers": fixtures / "peers", "pyramids": fixtures / "pyramids", "metrics": "sempan"}
    apart = evalkit.score(**inputs, checker=judge, jobs=2)
    together = evalkit.score(**inputs, checker=judge, device="cache")
    assert apart["sempan"] == pytest.approx(together["sempan"])
