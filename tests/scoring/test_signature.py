import contextlib
from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evalkit
from evalkit.scoring.settings import Settings

TEXTS = {
    "peers": ["The owls hunted mice.", "Bats fly."],
    "models": [["Owls hunt.", "Mice hide."], "A bat flew."],
}
OPTIONS = {"metrics": "rouge-s*,rouge-w-1.5", "profile": "rouge-score", "stem": True, "seed": 7}
OPTIONS |= {"stopwords": "drop", "max_words": 3, "sentences": "split", "jackknife": True}
READING = {"language": "de", "segmented": True, "strip_preambles": True}


def test_a_signature_repeats_the_run():
    first = evalkit.score(**TEXTS, **OPTIONS)
    again = evalkit.score(**TEXTS, signature="Signature: " + first.signature.replace("|", "|\n"))
    assert again.signature == first.signature and again.means().equals(first.means())


def test_every_setting_is_in_the_signature():
    signature = evalkit.score(**TEXTS, pyramids="auto", **READING).signature
    keys = {part.split(":")[0].replace("-", "_") for part in signature.split("|")}
    unsigned = {"own", "parsed", "checker", "device", "intervals"}
    assert keys >= {field.name for field in fields(Settings)} - unsigned
    assert keys >= {"splitter", "evalkit"}
    assert evalkit.score(**TEXTS, signature=signature).signature == signature


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("", "", {"stem": False}, "stem is False, but the signature has yes"),
        ("", "", {"pyramids": "auto"}, "pyramids is auto"),
        ("stem:yes|", "", {}, "no valid 'stem'"),
        ("splitter:", "splitter:x", {}, "needs splitter"),
        ("|evalkit", "|alpha:1|evalkit", {}, "unknown part 'alpha'"),
    ],
)
def test_a_signature_that_cannot_be_kept_is_refused(old, new, options, message):
    signature = evalkit.score(**TEXTS).signature.replace(old, new)
    with pytest.raises(evalkit.InputError, match=message):
        evalkit.score(**TEXTS, signature=signature, **options)


def test_another_version_gives_a_notice():
    with pytest.warns(evalkit.Notice, match="made with evalkit"):
        evalkit.score(**TEXTS, signature=evalkit.score(**TEXTS).signature + ".1")


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
@given(st.integers(0, 230), st.integers(0, 9), st.text("|:,-0a*", max_size=3))
def test_a_damaged_signature_gives_scores_or_a_clear_error(start, length, patch):
    signature = evalkit.score(**TEXTS).signature
    with contextlib.suppress(evalkit.InputError):
        scores = evalkit.score(
            **TEXTS, signature=signature[:start] + patch + signature[start + length :]
        )
        assert max(scores[measure].max() for measure in scores) <= 1
