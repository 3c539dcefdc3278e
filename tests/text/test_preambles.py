import pytest

import evalkit
from evalkit.text.analysis import Analysis
from evalkit.text.cleaning import tidy

BODY = "Frost came. Pipes burst."


@pytest.mark.parametrize(
    "frame",
    [
        "Here is a summary of the article:\n\n{}",
        "Here's a concise, two-sentence summary of the text: {}",
        "Sure! Here’s a brief summary:\n{}",
        "Sure, here is the summary you asked for. {}",
        "Certainly!\n\n{}",
        "Of course. Below is a short overview of the main points:\n{}",
        "Here are the key points:\n{}",
        "The article can be summarized as follows:\n{}",
        "Summary: {}",
        "**Summary:**\n{}",
        "## Summary\n{}",
        "TL;DR: {}",
        "{}\n\nWord count: 4",
        "{} (4 words)",
        "<think>Be brief.</think>Here is a summary:\n{}</s>",
        "Aquí tienes un resumen del texto:\n{}",
        "Hier ist eine kurze Zusammenfassung des Artikels:\n{}",
        "Voici un résumé de l'article :\n{}",
        "以下是文章的摘要：{}",
        "{}\n\nLet me know if you would like more detail!",
        "{} I hope this helps! Feel free to ask if anything is unclear.",
        "{}\n\n---\n\nWould you like me to shorten it?",
        "Sure! Here is a summary:\n\n{}\n\nIf you need anything else, just ask.",
    ],
)
def test_preambles_are_counted_and_stripped(frame):
    texts = {"peers": [frame.format(BODY), BODY], "models": [BODY, BODY]}
    with pytest.warns(evalkit.Notice) as caught:
        kept = evalkit.score(**texts)
        stripped = evalkit.score(**texts, strip_preambles=True)
        one = evalkit.score_one(peer=frame.format(BODY), models=BODY, strip_preambles=True)
    said = " ".join(str(one.message) for one in caught)
    assert "seems to be scored in 1 peer" in said and "offer of help from 1 peer" in said
    assert kept["rouge-1-p"][0, 0] < 1 == stripped["rouge-1-f"].min() == one["rouge-1-f"]
    assert "strip-preambles:yes" in stripped.signature and "preambles" not in kept.signature


@pytest.mark.parametrize(
    "text",
    [
        "Here is where the fire began: in the attic.",
        "Summary judgment was granted: the case is closed.",
        "The summary of the ruling lists two faults:\nbias and delay.",
        "Sure, the mayor said, the bridge will open.",
        "Here is a summary:",
        'She wrote: "We are fine. Let me know if you need us."',
        "Officials hope this helps farmers.",
        "The frost came. Feel free to skate, the mayor said.",
    ],
)
def test_a_summarys_own_words_stay(text):
    assert tidy(Analysis(strip_preambles=True).scored(text)) == text


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
def test_a_function_gets_the_text_as_given_but_for_options():
    def seen(peer):
        peers.append(peer)
        return 0

    peers, given = [], "Here is a summary:\n\n**Frost** came early.\n\nI hope this helps!"
    for options in ({}, {"strip_preambles": True}, {"strip_preambles": True, "max_words": 2}):
        evalkit.score(peers=[given], models=[BODY], metrics=[seen], **options)
    assert peers == [given, "**Frost** came early.", "**Frost** came"]
