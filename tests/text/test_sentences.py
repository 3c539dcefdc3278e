import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.quality.splitter import boundary_f1
from evalkit.text.sentences import sentence_per_line, sentence_spans, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Owls hunt.", "Mice hide."],
        ["owls hunt .", "mice hide ."],
        ["owls hunt .", "''mice hide'' , she said ."],
        ["dr. reyl saw it at 3.5 degrees.", "nobody else did."],
        ["J. K. Varga left the U.S. on Jan. 3.", "She was No. 1!", "Was she?"],
        ["They sell honey in the U.S.", "The price doubled."],
        ['"Why?" she asked.', 'He said "Mites."', "Then he left... and came back."],
        ["The cells of E. coli grew (Fig. 2).", "mRNA levels fell."],
        ["山很高。", "水很深！", "路很远"],
        ["पहाड़ ऊँचा है।", "नदी गहरी है।"],
        ["هل الجبل عال؟", "نعم."],
    ],
)
def test_boundaries(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_the_three_modes():
    text = "Owls hunt. Mice\nhide\n\nBats fly"

    def found(text, mode):
        return [text[start:end] for start, end in sentence_spans(text, mode)]

    assert found(text, "lines") == found(text, "auto") == ["Owls hunt. Mice", "hide", "Bats fly"]
    assert found(text, "split") == ["Owls hunt.", "Mice\nhide", "Bats fly"]
    assert found("\nOwls hunt. Mice hide.\n\n", "auto") == ["Owls hunt.", "Mice hide."]


@given(st.text("aB.?! \n\"'。…1", max_size=30))
def test_splitting_loses_nothing(text):
    letters = "".join(text.split())
    assert "".join("".join(split_sentences(text)).split()) == letters
    assert "".join(sentence_per_line(text).split()) == letters


@pytest.mark.parametrize("lower", [False, True])
def test_boundaries_agree_with_nist(data, lower):
    assert boundary_f1(sorted((data / "duc2006" / "models").iterdir()), lower) > 0.99
