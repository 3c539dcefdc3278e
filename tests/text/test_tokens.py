import re
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalkit.text.analysis import Analysis, sentence_terms
from evalkit.text.batch import tokenize
from evalkit.text.tokens import spans, words

TRICKY = st.text(
    "abZ9 .\n\0\1\2'é\u0301\u0308山かहि½ﬁж«İ\u212a❤\ufe0f\xad한\u1161ß…。ﾞ™I\3\ud83d", max_size=25
)
MARKED = st.lists(
    st.sampled_from(
        ["1. ", "2) ", "\n", " ", "Owls", "fly. ", "<s>", "@@ ", "**", "&amp;", "“", "? "]
    )
).map("".join)


def plain_words(text):
    found, takes_letters, takes_marks = [], False, False
    text = unicodedata.normalize("NFKC", re.sub("[\ufe0f\xad]", "", text)).casefold()
    for char in text.replace("i\u0307", "i").replace("ж\u0301", "ж"):
        category, alone = unicodedata.category(char)[0], char in "山かが"
        if category == "M":
            if takes_marks:
                found[-1] += char
        elif category in "LN":
            if takes_letters and not alone:
                found[-1] += char
            else:
                found.append(char)
            takes_letters, takes_marks = not alone, True
        else:
            takes_letters = takes_marks = False
    return found


@settings(max_examples=200)
@given(TRICKY)
def test_tokens_equal_the_plain_versions(text):
    assert words(text) == plain_words(text)
    assert words(text, "rouge155") == [w.lower() for w in re.findall("[A-Za-z0-9]+", text)]
    assert words(text, "rouge-score") == re.findall("[a-z0-9]+", text.lower())


@settings(max_examples=150)
@given(
    TRICKY | st.text() | st.text("กินข้ำ\u200b ذَـ"),
    st.sampled_from(["unicode", "rouge155", "rouge-score"]),
)
def test_every_token_has_a_span_in_order(text, tokenizer):
    found = spans(text, tokenizer)
    assert len(found) == len(words(text, tokenizer))
    assert all(0 <= start < end <= len(text) for start, end in found)
    assert found == sorted(found)


def test_spans_are_offsets_in_the_text_as_given():
    text = "The ﬁne cafe\u0301—Straße, 山高"
    assert [text[a:b] for a, b in spans(text)] == ["The", "ﬁne", "cafe\u0301", "Straße", "山", "高"]


@pytest.mark.parametrize(
    "analysis",
    [
        Analysis(),
        Analysis(language="tr", drop_stop_words=True),
        Analysis("segmented", None),
        Analysis(language="zh", strip_preambles=True),
        Analysis(drop_stop_words=True, sentences="split", max_words=9),
        Analysis("rouge-score", None, sentences="lines"),
        Analysis("rouge155", max_bytes=50),
    ],
)
@settings(deadline=None, max_examples=30)
@given(
    st.lists(
        TRICKY
        | MARKED
        | st.text("山高か。 aก\nßÄΣ’ｶ", max_size=9)
        | st.from_regex(r"((the|x{6,10}|x{15,17}y?|x{31,34}y?)\.?[ \n]){0,12}")
    )
)
def test_a_batch_has_the_terms_of_each_text(analysis, texts):
    tokens = tokenize(texts, analysis)
    found = [[] for _ in texts]
    for text, (start, end) in zip(
        tokens.sentence_texts, pairwise(tokens.sentence_starts), strict=True
    ):
        found[text].append([tokens.vocabulary[term] for term in tokens.ids[start:end]])
    assert found == [sentence_terms(text, analysis) for text in texts]
    assert len(set(tokens.vocabulary)) == tokens.size


def test_words_that_collide_in_the_hash_table_stay_apart():
    many = [f"w{n}" for n in range(200_000)] + [f"longerword{n}" for n in range(50_000)]
    tokens = tokenize([" ".join(many)] * 2, Analysis(stemmer=None))
    assert [tokens.vocabulary[term] for term in tokens.ids] == many * 2
    assert tokens.size == len(many)
