"""Which passages the checker is asked about."""

import random

import pytest

import evalkit

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice")


def filler(words, seed=0):
    chance = random.Random(seed)
    nouns = [f"item{number}x" for number in range(3000)]
    sentence = "The {} near the {} was moved to the {} last year."
    return " ".join(sentence.format(*chance.sample(nouns, 3)) for _ in range(words // 12))


def test_a_copy_of_the_source_scores_one_without_a_question(judge, article):
    for peer in (article, article.lower(), article.replace("s. ", "s .\n")):
        scores = evalkit.score_one(
            peer=peer, sources=article, metrics="faithfulness", checker=judge
        )
        assert scores == {"faithfulness": 1, "faithfulness-min": 1}
    assert not any("ferry" in claim for _, claim in judge.pairs)


@pytest.mark.parametrize(
    ("source", "peer"),
    [
        ("Police denied that the mayor took the money.", "The mayor took the money."),
        ("It fell to -5 degrees.", "It fell to 5 degrees."),
        ("It cost £5 a day.", "It cost $5 a day."),
        ("Prices rose 1.5 points.", "Prices rose 1 5 points."),
        ("The mayor resigned?", "The mayor resigned."),
    ],
)
def test_a_near_copy_is_asked_about(checked, source, peer):
    assert list(checked(peer, source, checker=lambda pairs: [0.2] * len(pairs)).probability) == [
        0.2
    ]


def test_a_pronoun_keeps_its_name(checked, judge, article):
    checked("Two months of tinned food.", article)
    assert judge.pairs == [
        (
            "Petra Lindqvist owns the island's only shop. "
            "She has ordered two months of tinned food and heating oil.",
            "Two months of tinned food.",
        )
    ]


def test_only_a_doubted_claim_gets_a_second_and_wider_question(checked, judge, article):
    checked("Divers found deep cracks. Divers found gold.", article)
    first, [(wide, claim)] = judge.batches
    assert (len(first), claim) == (2, "Divers found gold.")
    assert first[1][0] in wide
    assert wide == article


def test_the_wider_passage_can_reverse_a_doubt(checked, article):
    found = checked(
        "Divers found harm.",
        article,
        checker=lambda pairs: [float("Easter" in p) for p, _ in pairs],
    )
    assert list(found.probability) == [1]


def test_evidence_comes_from_several_sources(checked, article):
    other = "A new pier will open at Skerry in the autumn."
    [row] = checked(
        "A new pier will open at Skerry and feed is scarce.", article, other
    ).itertuples()
    assert (row.supported, row.source) == (True, "2")
    assert row.evidence.startswith(f"{other} … Farmers plan")


def test_a_turn_keeps_its_speaker(checked, judge):
    turns = [f"Omar: We spoke of topic{at}. That took a long while" for at in range(20)]
    turns[9] = "Ines: Good morning. Sorry about that. Tomorrow the piano arrives"
    assert checked("Ines: the piano arrives tomorrow", "\n".join(turns)).supported.all()
    assert "Ines: Tomorrow the piano arrives." in judge.pairs[0][0]


@pytest.mark.parametrize("full_stops", [".", ""])
def test_cost_follows_the_peer_and_the_last_page_is_found(checked, judge, article, full_stops):
    source = filler(100_000).replace(".", full_stops) + " " + article
    found = checked("Farmers plan to keep their lambs. Farmers sold 900 lambs.", source)
    assert list(found.supported) == [True, False]
    assert "Farmers plan" in found.evidence.iloc[0]
    assert sum(len(premise.split()) for premise, _ in judge.pairs) < 500


def test_a_claim_that_shares_no_word_has_no_evidence(checked, article):
    [row] = checked("Penguins enjoy jazz.", article).itertuples()
    assert (row.supported, row.evidence, row.source) == (False, "", "")


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_asking_about_every_sentence(checked, judge, seed):
    chance = random.Random(seed)
    sentences = filler(3000, seed).replace(". ", ".\n").split("\n")
    claims = [one.replace(" last year", "") for one in chance.sample(sentences, 10)]
    claims[::2] = [claim.replace("moved", "sent") for claim in claims[::2]]
    slow = [max(judge([(sentence, claim) for sentence in sentences])) for claim in claims]
    assert list(checked(" ".join(claims), " ".join(sentences)).probability) == slow
    assert set(slow) == {0.1, 0.9}


def test_a_sentence_that_shares_only_small_words_is_not_shown(checked, article):
    [evidence] = checked("Divers found deep cracks for the pier.", article).evidence
    assert evidence == "Divers found deep cracks in the Marden pier after January's storms."
