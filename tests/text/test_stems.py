import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

from evalkit.formats.files import read_text
from evalkit.text.porter import porter
from evalkit.text.stems import base_forms, stem
from evalkit.text.tokens import words

SUFFIXES = "s ed ing y ies ied eed alli logi fulli ational ement ment ent ion e ll al ness at bl"


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("accidental", "accid"),
        ("environmental", "environ"),
        ("children", "child"),
        ("walked", "walk"),
        ("possibly", "possibl"),
        ("was", "was"),  # too short, although the table has it
        ("cafés", "cafés"),
    ],
)
def test_rouge155_stems(word, expected):
    assert stem(word) == expected


def test_the_table_is_whole():
    assert len(base_forms()) == 5930


@settings(max_examples=1000)
@given(st.text("aeiybtlsw", max_size=5), st.lists(st.sampled_from(SUFFIXES.split()), max_size=3))
def test_the_nltk_dialect_equals_nltk_on_made_up_words(root, suffixes):
    word = root + "".join(suffixes)
    assert porter(word, nltk=True) == PorterStemmer().stem(word)


def test_the_nltk_dialect_equals_nltk_on_real_words(data):
    paths = [data / "realsumm" / "documents.txt", data / "bioasq" / "8b_sample.json"]
    vocabulary = {word for path in paths for word in words(read_text(path), "rouge155")}
    oracle = PorterStemmer()
    assert [word for word in vocabulary if porter(word, nltk=True) != oracle.stem(word)] == []
