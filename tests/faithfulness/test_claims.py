"""What counts as a claim, how it is spelt for the checker, and which details are marked."""

import textwrap

import pytest

import evalkit

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice")


def test_a_chat_answer_is_read_as_its_statements(checked, article):
    peer = (
        "Sure! Here is a summary of the article:\n\n## Main events\n\n**Costs and plans**\n"
        "- Divers found **deep cracks**. The county will pay half\n"
        "* The school will move online\n\nKey points:\n"
        "1. The ferry will stop\n2. Feed is scarce\n\n"
        "Let me know if you would like more."
    )
    assert list(checked(peer, article).sentence) == [
        "Divers found **deep cracks**.",
        "The county will pay half",
        "The school will move online",
        "The ferry will stop",
        "Feed is scarce",
    ]


@pytest.mark.parametrize(
    "heading", ["# Chairman resigns over the cracked pier", "## 40 divers hurt"]
)
def test_a_heading_that_states_a_fact_is_checked(checked, article, heading):
    found = checked(f"{heading}\nFeed is scarce.", article)
    assert list(found.supported) == [False, True]


@pytest.mark.parametrize(
    "peer", ["", " \n", "...", "The. It is.", "Ferry", "Summary:", "## Key points"]
)
def test_a_peer_without_a_claim_scores_zero(judge, article, peer):
    with pytest.warns(evalkit.Notice, match="no claim"):
        scores = evalkit.score_one(
            peer=peer, sources=article, metrics="faithfulness", checker=judge
        )
    assert scores == {"faithfulness": 0, "faithfulness-min": 0}
    assert not judge.batches


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapped_text_is_read_as_running_text(checked, judge, article, line_end):
    peer = "The harbour board said on Monday that the ferry between Marden and Holm will stop."
    checked(peer, article)
    checked(*(line_end.join(textwrap.wrap(text, 64)) for text in (peer, article)))
    assert judge.pairs[: len(judge.pairs) // 2] == judge.pairs[len(judge.pairs) // 2 :]


def test_tokenised_lower_case_is_respelt(checked, judge):
    source = (
        "Police said that the 25-year-old driver from Leeds didn't pay the $40 fine (his first)."
    )
    checked("the 25 - year - old from leeds did n't pay $ 40 ( his first fine ) .", source)
    assert judge.pairs[0][1] == "The 25-year-old from Leeds didn't pay $40 (his first fine)."


@pytest.mark.parametrize(
    ("peer", "unsourced"),
    [
        ("The chairman, Peter Walsh, blamed Owen Hale.", "Peter Walsh"),
        ("Walsh blamed Simon Hale.", "Walsh; Simon"),
        ("However, repairs go on. Officials agree.", ""),
        ("Repairs cost £2.4m, or 2,400,000 pounds, or 2.40 million.", ""),
        ("Repairs cost £2.4 billion, or 24 million.", "2.4 billion; 24 million"),
        ("It stops for 6 weeks from March 3rd, one diver said.", ""),
        (
            "It stops for twenty-six weeks from Tuesday, for the first time.",
            "twenty-six; Tuesday; first",
        ),
        ("Engineers from the US checked 1200 bolts, and NATO checked 1,300.", "NATO; 1,300"),
    ],
)
def test_names_and_numbers_that_no_source_has(checked, article, peer, unsourced):
    assert "; ".join(filter(None, checked(peer, article).unsourced)) == unsourced


def test_numbers_and_nouns_in_another_language(checked):
    source = (
        "Die Reparatur kostet 2,4 Millionen Euro und betrifft 1.200 Schrauben, sagte Owen Hale."
    )
    peer = "Die Arbeit an 1200 Schrauben kostet 3,4 Millionen, sagte Peter Walsh."
    assert list(checked(peer, source, language="de").unsourced) == ["3,4; Peter Walsh"]


def test_a_length_limit_cuts_the_peer_and_not_the_source(checked, article):
    found = checked("Feed is scarce. Pigs can fly.", article, max_words=3)
    assert list(found.supported) == [True]


def test_the_head_of_a_table_is_no_claim(checked, article):
    peer = "| Matter | What the board says |\n|:---|---|\n| Feed | scarce |"
    assert list(checked(peer, article).sentence) == ["| Feed | scarce |"]
