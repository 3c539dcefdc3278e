import os
import shutil
import subprocess
import sys

import pytest

import evalkit
from evalkit.scoring.pyramid_embeddings import FITTED_MODEL, Embedder, _find

SCUS = ["The doctor bought a car", "Snow closed the mountain pass", "The council raised taxes"]
PEER = "A physician purchased an automobile."


@pytest.fixture(scope="module", autouse=True)
def model():
    try:
        _find(FITTED_MODEL)
    except evalkit.InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


def test_a_paraphrase_without_a_shared_word_is_matched():
    assert evalkit.match_scus(peer=PEER, pyramid=SCUS).softpan == 0
    bought, *others = evalkit.match_scus(peer=PEER, pyramid=SCUS, embeddings=FITTED_MODEL).scus
    assert bought.span == (0, len(PEER))
    assert bought.probability > 3 * max(scu.probability for scu in others)


@pytest.mark.parametrize("peer", ["", "...", "of the"])
def test_a_peer_without_content_scores_nothing(peer):
    assert evalkit.match_scus(peer=peer, pyramid=SCUS, embeddings=FITTED_MODEL).softpan == 0


def test_text_that_the_model_cannot_read_still_matches_itself():
    text = "ꦲꦤ ꦕꦫ ꦏ"
    assert evalkit.match_scus(peer=text, models=text, embeddings=FITTED_MODEL).softpan == 1


def test_a_folder_scores_like_the_name_and_is_in_the_signature(fixtures, tmp_path):
    for path in _find(FITTED_MODEL):
        shutil.copy(path, tmp_path)
    inputs = {"peers": fixtures / "peers", "models": fixtures / "models", "pyramids": "auto"}
    named = evalkit.score(**inputs, embeddings=FITTED_MODEL)
    assert f"embeddings:{FITTED_MODEL}" in named.signature
    assert "+onnx-" in named.signature
    assert (named["softpan"] != evalkit.score(**inputs)["softpan"]).any()
    # Loaded afresh and given one peer, so that nothing is shared with the batch.
    alone = evalkit.match_scus(
        peer=(fixtures / "peers/abstract/bees.txt").read_text(),
        models=[path.read_text() for path in fixtures.glob("models/bees.*")],
        embeddings=tmp_path,
    )
    assert alone.softpan == pytest.approx(named["softpan"][0, 0], abs=1e-6)


def test_each_text_is_embedded_once(monkeypatch):
    embed, run = Embedder(FITTED_MODEL), []
    original = embed._run
    monkeypatch.setattr(embed, "_run", lambda batch: (run.append(len(batch)), original(batch)))
    embed(["red car", "blue car", "red car"])
    embed(["blue car"])
    assert run == [2]


def test_a_folder_that_is_no_model(tmp_path):
    with pytest.raises(evalkit.InputError, match="is not a model"):
        Embedder(str(tmp_path))
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(evalkit.InputError, match="cannot be used for embeddings"):
        Embedder(str(tmp_path))


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(evalkit.InputError, match=r"summary-evalkit\[neural\]"):
        Embedder(FITTED_MODEL)


def test_the_core_imports_nothing_heavy():
    code = (
        "import evalkit, sys; evalkit.score_one(peer='Owls hunt.', models='Owls fly.', "
        "pyramids='auto'); print(*{'onnxruntime', 'tokenizers', 'huggingface_hub', 'scipy', "
        "'sklearn', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
