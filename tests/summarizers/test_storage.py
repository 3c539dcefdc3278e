import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.errors import InputError
from summarizers import Boosted, load_model, read_corpus, save_model, train


@pytest.fixture(scope="module")
def topics(fixtures):
    return read_corpus(fixtures / "questions.json")


@pytest.fixture(scope="module")
def saved(topics, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    for name in ("svr", "boosted"):
        train(topics, name, output=folder / name)
    return folder


def rewrite(source, target, arrays=(), **header):
    with np.load(source) as old:
        parts = {**old, **dict(arrays)}
    header = json.loads(parts["header"].tobytes()) | header
    with target.open("wb") as file:
        np.savez(file, **parts | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    return target


@pytest.mark.parametrize("name", ["svr", "svc-marcu", "boosted-full"])
def test_a_loaded_system_is_the_saved_one(name, topics, tmp_path):
    system = train(topics[:8], name, output=tmp_path / "first", seed=3)
    loaded = load_model(tmp_path / "first")
    assert loaded.get_params() == system.get_params()
    assert loaded.predict(topics) == system.predict(topics)
    save_model(loaded, tmp_path / "second")
    assert (tmp_path / "second").read_bytes() == (tmp_path / "first").read_bytes()


def test_a_newer_format_is_named(saved, tmp_path):
    with pytest.raises(InputError, match=r"format version 2.*upgrade"):
        load_model(rewrite(saved / "svr", tmp_path / "new", format_version=2, state=None))


@pytest.mark.parametrize(
    ("name", "key", "spoil"),
    [
        ("svr", "machine_.weights", lambda array: array[1:]),
        ("svr", "machine_.weights", lambda array: array * np.nan),
        ("svr", "machine_.weights", lambda array: array.astype(object)),
        ("svr", "machine_.vectors.indices", lambda array: array + 10**6),
        ("boosted", "trees_.children", lambda array: array - 1),
        ("boosted", "trees_.feature", lambda array: array + 1000),
    ],
)
def test_spoilt_arrays_are_refused(name, key, spoil, saved, tmp_path):
    assert load_model(rewrite(saved / name, tmp_path / "same"))
    with np.load(saved / name) as arrays:
        spoilt = rewrite(saved / name, tmp_path / "spoilt", {key: spoil(arrays[key])})
    with pytest.raises(InputError, match="damaged"):
        load_model(spoilt)


@pytest.mark.parametrize("raw", [b"", b"{}", pickle.dumps({"format_version": 1})])
def test_other_files_are_refused(raw, tmp_path):
    (tmp_path / "other").write_bytes(raw)
    with pytest.raises(InputError, match="not a trained system's file"):
        load_model(tmp_path / "other")


@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_any_damage_is_refused_or_harmless(saved, topics, where, cut):
    raw = bytearray((saved / "svr").read_bytes())
    at = int(where * len(raw))
    raw[at] ^= 0xFF
    (saved / "damaged").write_bytes(raw[:at] if cut else raw)
    try:
        loaded = load_model(saved / "damaged")
    except InputError:
        return
    assert loaded.predict(topics) == load_model(saved / "svr").predict(topics)


def test_an_untrained_system_cannot_be_saved(tmp_path):
    with pytest.raises(InputError, match="trained first"):
        save_model(Boosted(), tmp_path / "none")
