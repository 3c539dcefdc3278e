import random
import re
from dataclasses import replace

import numpy as np
import pytest

import evalkit
from benchmarks.quality.pyramid_data import COLLECTIONS, within_topics
from benchmarks.quality.pyramid_fit import FEATURES, MEANING, Examples
from evalkit.pyramids.matches import pyramid_metric
from pyramid import overlap
from pyramid.overlap import Bags, Index, earlier
from pyramid.softpan import fitted


@pytest.fixture(scope="module")
def storm(fixtures):
    return evalkit.read_pyramids(fixtures / "pyramids")["storm"]


@pytest.fixture(scope="module")
def peers(fixtures):
    return [path.read_text() for path in sorted(fixtures.glob("peers/*/storm.txt"))]


def scores(pyramid, peers):
    scorer = evalkit.Scorer(pyramids=pyramid, metrics="softpan")
    return scorer.score_many(peers)["softpan"].ravel().tolist()


@pytest.mark.parametrize("width", [1, 4, 100])
def test_windows_equal_a_plain_search(width):
    rng = np.random.default_rng(width)
    bags, weights = Bags.of(5, *rng.integers(0, [[5], [9]], (2, 20))), rng.random(9)
    texts, topics = rng.integers(0, 9, (3, 15)), np.array([1, 0, 1])
    owners, places, codes = np.arange(3).repeat(15), np.arange(45), texts.ravel()
    before = earlier(owners, codes)
    meetings = Index(bags, np.array([2, 3])).meet(topics, owners, codes)
    found = meetings.best_window(
        weights[bags.codes[meetings.ours]], places, np.where(before < 0, 99, places - before), width
    )
    expected = [
        max(
            weights[list({*text[at : at + width]} & {*bags.codes[bags.owners == bag]})].sum()
            for at in range(15)
        )
        for text, topic in zip(texts, topics, strict=True)
        for bag in ([0, 1], [2, 3, 4])[topic]
    ]
    assert found == pytest.approx(expected, abs=1e-5)


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
def test_a_peer_without_a_shared_content_word_scores_nothing(storm):
    assert scores(storm, ["", "...", "It was the", "Owls eat mice."]) == [0, 0, 0, 0]
    assert scores(storm, [""]) == [0]


def test_the_score_is_the_weighted_probabilities_over_max(storm, peers):
    match = evalkit.match_scus(peer=peers[0], pyramid=storm)
    assert match.softpan == pytest.approx(sum(s.weight * s.probability for s in match.scus) / 15)
    assert all(0 <= scu.probability <= 1 for scu in match.scus)


def test_it_finds_what_autopan_misses_and_says_where(storm):
    peer = "Calm came. Waves wrecked the harbour at Selby Point. The mayor went fishing."
    scus = {scu.uid: scu for scu in evalkit.match_scus(peer=peer, pyramid=storm).scus}
    assert [uid for uid, scu in scus.items() if scu.found] == [6]
    assert peer[slice(*scus[6].span)] == "Waves wrecked the harbour at Selby Point."
    assert scus[6].window is None
    assert 0 < scus[7].probability < 0.2
    assert (scus[3].probability, scus[3].span) == (0, None)


@pytest.mark.parametrize("kind", ["given", "auto"])
def test_a_score_never_depends_on_the_other_peers_or_topics(fixtures, monkeypatch, kind):
    pyramids = fixtures / "pyramids" if kind == "given" else kind
    campaign = evalkit.read_campaign(
        peers=fixtures / "peers", models=fixtures / "models", pyramids=pyramids
    )
    metric = replace(pyramid_metric(kind), names=("autopan1", "autopan2", "softpan"))
    together = metric.score(campaign)
    alone = [metric.score(campaign.part(slice(at, at + 1))) for at in range(len(campaign.peers))]
    assert np.array_equal(together, np.hstack(alone))
    monkeypatch.setattr(overlap, "MOST_MEETINGS", 40_000)
    assert np.array_equal(together, metric.score(campaign))


def test_the_order_of_scus_and_contributors_does_not_matter(storm, peers):
    scus = [replace(scu, contributors=scu.contributors[::-1]) for scu in storm.scus]
    random.Random(0).shuffle(scus)
    assert scores(replace(storm, scus=tuple(scus)), peers) == pytest.approx(scores(storm, peers))


def test_repeating_a_text_earns_nothing(storm):
    sentence = "Fishing villages on the coast lost a harbour and some power. "
    once, twice, often = scores(storm, [sentence, sentence * 2, sentence * 1000])
    assert once == twice == often > 0


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
def test_punctuation_and_line_ends_change_nothing(storm, peers):
    for gap in (" ", ". ", "\n", "<n>"):
        assert scores(storm, [re.sub(r"[.,]\s+", gap, peer) for peer in peers]) == scores(
            storm, peers
        )


def shuffled(text, rng):
    return " ".join(rng.sample(words := text.split(), len(words)))


def test_shuffled_words_score_far_under_the_text(fixtures, storm, peers):
    rng, model = random.Random(0), (fixtures / "models/storm.A.txt").read_text()
    for texts in ([model] * 5, peers):
        heaps = [shuffled(text, rng) for text in texts]
        assert sum(scores(storm, heaps)) < 0.4 * sum(scores(storm, texts))
    bag = " ".join(sorted(set(model.lower().split())))
    assert evalkit.match_scus(peer=bag, models=model).softpan < 0.15


def test_the_limit_is_refused(storm, monkeypatch):
    monkeypatch.setattr(overlap, "MOST_MEETINGS", 100)
    with pytest.raises(evalkit.InputError, match=r"topic 1: .* --max-words"):
        evalkit.match_scus(peer="\n".join(f"Storm {at}." for at in range(90)), pyramid=storm)


def test_the_coefficients_are_those_of_the_fitting_script():
    expected = FEATURES | {
        f"{kind}+embeddings": [*ours, *MEANING] for kind, ours in FEATURES.items()
    }
    assert {kind: list(coefficients) for kind, coefficients in fitted().items()} == expected


@pytest.mark.parametrize(
    ("name", "kind", "least"),
    [
        ("REALSumm", "manual", 0.56),
        ("REALSumm", "built", 0.55),
        ("RoSE XSum", "manual", 0.55),
        ("RoSE XSum", "built", 0.52),
        ("DUC 2006", "manual", 0.72),
        ("DUC 2006", "built", 0.69),
    ],
)
def test_agreement_with_people(data, name, kind, least):
    collection = COLLECTIONS[name]()
    examples = Examples.of(collection, kind)
    ours = examples.scores(np.array(list(fitted()[kind].values())))
    assert np.nanmean(within_topics(ours, examples.truth)) >= least
    assert ours.mean() == pytest.approx(examples.truth.mean(), abs=0.05)
    # What is fitted is what the product computes.
    first = collection[0]
    matches = pyramid_metric("auto" if kind == "built" else "given").match(
        replace(first.topic, pyramid=first.pyramid)
    )
    assert [match.softpan for match in matches] == pytest.approx(ours[0])
