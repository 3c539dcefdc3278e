import random
from dataclasses import replace

import numpy as np
import pytest

import evalkit
from benchmarks.quality import pyramid_data
from benchmarks.quality.pyramid_fit import FEATURES, Examples, cross_validated
from evalkit.metrics.pyramid import language, plain
from pyramid import overlap, softpan
from pyramid.overlap import Bags, Index
from pyramid.softpan import SoftPan, fitted


@pytest.fixture(scope="module")
def storm(fixtures):
    return evalkit.read_pyramids(fixtures / "pyramids")["storm"]


@pytest.fixture(scope="module")
def peers(fixtures):
    return [path.read_text() for path in sorted(fixtures.glob("peers/*/storm.txt"))]


def scores(pyramid, peers):
    return [score.softpan for score in SoftPan(pyramid, language()).score(peers)]


@pytest.mark.parametrize("most", [3, 1 << 20])
def test_overlap_equals_sets(most, monkeypatch):
    monkeypatch.setattr(overlap, "_MOST_MEETINGS", most)
    rng = np.random.default_rng(0)
    ours, theirs = (rng.integers(-1, 9, (2, 40)) for _ in range(2))
    ours[0], theirs[0] = abs(ours[0]), abs(theirs[0])
    weights, bags = rng.random(9), Bags.of(10, *theirs)
    sets = [[set(side[1][side[0] == bag]) - {-1} for bag in range(10)] for side in (ours, theirs)]
    expected = [[sum(weights[key] for key in a & b) for b in sets[1]] for a in sets[0]]
    assert Index(bags, weights[bags.keys], 9).mass(Bags.of(10, *ours)) == pytest.approx(
        np.array(expected)
    )


def test_a_peer_without_a_shared_content_word_scores_nothing(storm):
    assert scores(storm, ["", "...", "It was the", "Owls eat mice."]) == [0, 0, 0, 0]


def test_the_score_is_the_weighted_probabilities_over_max(storm, peers):
    match = evalkit.match_scus(peer=peers[0], pyramid=storm)
    assert match.softpan == pytest.approx(sum(s.weight * s.probability for s in match.scus) / 15)
    assert all(0 <= scu.probability <= 1 for scu in match.scus)


def test_it_finds_what_autopan_misses_and_says_where(storm):
    peer = "Calm came. Waves wrecked Selby Point's harbour. The mayor went fishing."
    scus = {scu.uid: scu for scu in evalkit.match_scus(peer=peer, pyramid=storm).scus}
    assert [uid for uid, scu in scus.items() if scu.found] == [6]
    assert peer[slice(*scus[6].span)] == "Waves wrecked Selby Point's harbour."
    assert scus[6].window is None
    assert 0 < scus[7].probability < 0.2
    assert (scus[3].probability, scus[3].span) == (0, None)


def test_a_score_never_depends_on_the_other_peers(storm, peers, monkeypatch):
    together = scores(storm, peers)
    assert together == [scores(storm, [peer])[0] for peer in peers]
    monkeypatch.setattr(softpan, "_BATCH_CELLS", 100)
    assert together == scores(storm, peers[::-1])[::-1]


def test_the_order_of_scus_and_contributors_does_not_matter(storm, peers):
    scus = [replace(scu, contributors=scu.contributors[::-1]) for scu in storm.scus]
    random.Random(0).shuffle(scus)
    shuffled = replace(storm, scus=tuple(scus), models=storm.models)
    assert scores(shuffled, peers) == pytest.approx(scores(storm, peers), abs=1e-12)


def test_repeating_a_sentence_earns_nothing(storm):
    sentence = "Fishing villages on the coast lost a harbour. "
    once, often = scores(storm, [sentence, sentence * 1000])
    assert often == once


def test_sentences_may_be_marked_in_any_way(storm):
    parts = ["Edda struck the coast.", "Homes lost their power supply."]
    texts = [gap.join(parts) for gap in (" ", "\n", "<n>", " </t> <t> ")]
    assert len({evalkit.match_scus(peer=text, pyramid=storm).softpan for text in texts}) == 1
    wrapped = "Edda struck\nthe coast. Homes lost\ntheir power supply."
    match = evalkit.match_scus(peer=wrapped, pyramid=storm, sentences="split")
    assert match.softpan == scores(storm, texts[:1])[0]


def test_the_limit_is_refused(storm, monkeypatch):
    monkeypatch.setattr(softpan, "MOST_CELLS", 100)
    with pytest.raises(evalkit.InputError, match="--max-words"):
        evalkit.match_scus(peer="\n".join(f"Storm {at}." for at in range(9)), pyramid=storm)


def test_the_coefficients_are_those_of_the_fitting_script():
    assert {kind: [*names, "bias"] for kind, names in FEATURES.items()} == {
        kind: list(coefficients) for kind, coefficients in fitted().items()
    }


@pytest.mark.parametrize(("kind", "least"), [("manual", (0.71, 0.57)), ("built", (0.68, 0.54))])
def test_agreement_with_people_on_held_out_topics(data, kind, least):
    collections = pyramid_data.duc(), pyramid_data.realsumm()
    examples = [Examples(collection, kind) for collection in collections]
    for ours, one, floor in zip(cross_validated(examples), examples, least, strict=True):
        pairs = zip(ours, one.truth, strict=True)
        assert np.mean([np.corrcoef(*pair)[0, 1] for pair in pairs]) >= floor
        assert np.corrcoef(ours.mean(axis=0), one.truth.mean(axis=0))[0, 1] >= 0.93
        assert ours.mean() == pytest.approx(one.truth.mean(), abs=0.03)
    # What is fitted is what the product computes.
    judged = collections[0][0]
    product = scores(
        judged.built if kind == "built" else judged.pyramid, [*map(plain, judged.topic.peers)]
    )
    shipped = np.array(list(fitted()[kind].values()))
    assert product == pytest.approx(examples[0].scores(shipped)[0], abs=1e-6)
