import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import evalkit
from pyramid import building
from pyramid.building import build
from pyramid.clauses import english
from pyramid.ducview import parse_pyramid, pyramid_xml
from tests.pyramid.reference import ENGLISH

WORDS = "and which who was not the in after owls hunted Mice 3 said 山 é ½ <t> ---------------"
pieces = st.sampled_from([*WORDS.split(), *',.;:()"\n\r\0-<&'])
texts = st.lists(pieces | st.text(max_size=4), max_size=30).map(" ".join)


@pytest.mark.parametrize(
    ("sentence", "labels"),
    [
        (
            "Waves destroyed the harbour and sank twelve fishing boats.",
            ["Waves destroyed the harbour", "Waves sank twelve fishing boats"],
        ),
        (
            "The council bought a steel ferry, which carries 200 cars, but tolls rose 5%.",
            ["The council bought a steel ferry", "A steel ferry carries 200 cars", "Tolls rose 5%"],
        ),
        (
            "On Monday, May 3, old Tomas Reyl found a comet.",
            ["On Monday, May 3, old Tomas Reyl found a comet"],
        ),
        (
            "Divers found a merchant ship that was carrying copper bars.",
            ["Divers found a merchant ship", "A merchant ship was carrying copper bars"],
        ),
        (
            "Reyl, a baker from Selby, found a bright comet on Friday night, the observatory says.",
            [
                "Reyl is a baker from Selby",
                "Reyl found a bright comet",
                "Reyl found a bright comet on Friday night",
            ],
        ),
        (
            "Two sailors who rowed the whole strait have won a medal.",
            ["Two sailors rowed the whole strait", "Two sailors have won a medal"],
        ),
        (
            "The festival features Ana Ruiz, Ben Okoro and Carla Dunn.",
            [f"The festival features {name}" for name in ("Ana Ruiz", "Ben Okoro", "Carla Dunn")],
        ),
        (
            "Mira Holt leads the choir.\nShe wrote six hymns.\nIt is hard to say more.",
            ["Mira Holt leads the choir", "Mira Holt wrote six hymns", "It is hard to say more"],
        ),
        ("Cats and dogs fought.", ["Cats and dogs fought"]),
        ("...", []),
    ],
)
def test_labels(sentence, labels):
    found = english.clauses(sentence.split("\n"))
    assert [clause.label for clauses in found for clause in clauses] == labels


def test_units_that_say_the_same_are_merged_across_models_only():
    models = {
        "A": "Twelve boats sank. Twelve boats sank. Power failed.",
        "B": "The storm sank twelve boats. Schools shut.",
    }
    pyramid = build(models.items(), ENGLISH)
    assert [(scu.weight, scu.label) for scu in pyramid.scus] == [
        (2, "Twelve boats sank"),
        (1, "Schools shut"),
        (1, "Twelve boats sank"),
        (1, "Power failed"),
    ]


@given(st.lists(texts, min_size=1, max_size=3))
def test_any_models_give_a_valid_file_whatever_their_order_and_names(models):
    pyramid = build(zip("ABC", models, strict=False), ENGLISH)
    assert build(zip("XYZ", models[::-1], strict=False), ENGLISH).scus == pyramid.scus
    parts = [part for scu in pyramid.scus for one in scu.contributors for part in one.parts]
    assert all(pyramid.text[part.start : part.end] == part.label for part in parts)
    if pyramid.scus:
        file = io.BytesIO(pyramid_xml(pyramid))
        root = etree.parse(file, etree.XMLParser(dtd_validation=True)).getroot()
        assert parse_pyramid(root) == pyramid


@pytest.mark.parametrize(
    "text",
    [
        "Waves destroyed the harbour and sank twelve fishing boats. Nobody died.",
        "山很高，水很深。今天下雨了。",
        "Река течёт быстро, ветер дует сильно. Зима близко.",
        "Der Fluss steigt seit Tagen, und die Brücke bleibt gesperrt",
    ],
)
@pytest.mark.filterwarnings("ignore::evalkit.Notice")
def test_a_text_scores_one_against_itself(text):
    scores = evalkit.score_one(peer=text, models=text, pyramids="auto")
    assert (scores["softpan"], scores["autopan2"]) == (1, 1)


@given(texts.filter(lambda text: ENGLISH.words(text.replace("<t>", ""))))
def test_any_text_scores_one_against_itself(text):
    assert evalkit.match_scus(peer=text, models=[text]).softpan == pytest.approx(1)


def test_an_authors_words_leave_the_labels_with_them():
    models = {"A": "Twelve boats sank.", "B": "The storm sank twelve boats."}
    match = evalkit.match_scus(peer=models["A"], models=models, system="A")
    assert [scu.label for scu in match.scus] == ["The storm sank twelve boats"]


def test_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(building, "MOST_UNITS", 2)
    with pytest.raises(evalkit.InputError, match="more than 2 content units"):
        evalkit.build_pyramids(models=["Oaks grow. Elms die. Firs burn."])


def test_a_run_on_sentence_is_matched_in_pieces():
    text = " ".join(f"owl{at}" for at in range(400))
    assert len(ENGLISH.short_sentences(text)) == 8
    assert evalkit.match_scus(peer=text, models=text).softpan == 1


def test_hard_wraps_in_a_model_cut_no_unit():
    model = "Waves destroyed the old\nharbour and sank twelve\r\nfishing boats.\nNobody died."
    (wrapped,), (whole,) = (
        evalkit.build_pyramids(models=[text]).values() for text in (model, " ".join(model.split()))
    )
    assert wrapped == whole


def test_an_scu_whose_label_was_rewritten_is_no_longer_built():
    (scu,) = build([("A", "Twelve boats sank.")], ENGLISH).scus
    assert scu.is_built
    assert not replace(scu, label="A dozen vessels were lost").is_built
