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


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("de", ["Am 3. Oktober feierte die Stadt z. B. mit ca. 500 Gästen."]),
        (
            "de",
            [
                "Dr. Roth kam bzw. Prof. Lenz zum 100. Geburtstag.",
                "Er wurde 80.",
                "Das war 1990.",
                "Gut.",
            ],
        ),
        ("de", ["Sie sagte: „Es schneit.“", "Äste brachen."]),
        ("de", ["am 3. oktober kamen ca. 500 gäste .", "es schneite .", "alle froren."]),
        ("fr", ["M. Le Goff et Mme. Roy, p. ex. av. J.-C., etc. sont là.", "Il pleut !", "Ça va."]),
        ("es", ["El Sr. García vive en EE. UU. desde 1990.", "Dijo que no.", "¿Qué?", "Sí."]),
        (
            "ru",
            [
                "В 1990 г. в г. Туле, т. е. на ул. Мира, жил А. С. Попов.",
                "Он ушёл в 1995 г.",
                "Она нет.",
            ],
        ),
        ("tr", ["Prof. Dr. Ali 3. kez geldi.", "Sonra gitti."]),
        ("cs", ["Dne 3. října přišel např. Novák.", "Pak odešel."]),
        ("el", ["Τι κάνεις;", "Καλά είμαι."]),
        ("hi", ["डॉ. शर्मा आए।", "वह गए।"]),
        ("ko", ["눈이 왔다.", "길이 막혔다."]),
        ("th", ["ปี พ.ศ. 2567 ฝนตกหนัก"]),
    ],
)
def test_boundaries_in_other_languages(language, sentences):
    assert split_sentences(" ".join(sentences), language) == sentences


def test_the_three_modes():
    text = "Owls hunt. Mice\nhide\n\nBats fly"

    def found(text, mode):
        return [text[start:end] for start, end in sentence_spans(text, mode)]

    assert found(text, "lines") == ["Owls hunt. Mice", "hide", "Bats fly"]
    assert found(text, "auto") == ["Owls hunt.", "Mice", "hide", "Bats fly"]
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
