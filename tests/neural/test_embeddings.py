import shutil
import subprocess
import sys

import pytest

import evalkit
from evalkit.neural.checkpoints import EMBEDDER, find_checkpoint
from evalkit.neural.embeddings import load_embedder
from evalkit.neural.network import load_network

SCUS = ["The doctor bought a car", "Snow closed the mountain pass", "The council raised taxes"]
PEER = "A physician purchased an automobile."


pytestmark = pytest.mark.usefixtures("embedder")


def test_a_paraphrase_without_a_shared_word_is_matched():
    assert evalkit.match_scus(peer=PEER, pyramid=SCUS).softpan == 0
    bought, *others = evalkit.match_scus(peer=PEER, pyramid=SCUS, embeddings=EMBEDDER).scus
    assert bought.span == (0, len(PEER))
    assert bought.probability > 3 * max(scu.probability for scu in others)


@pytest.mark.parametrize("peer", ["", "...", "of the"])
def test_a_peer_without_content_scores_nothing(peer):
    assert evalkit.match_scus(peer=peer, pyramid=SCUS, embeddings=EMBEDDER).softpan == 0


def test_text_that_the_model_cannot_read_still_matches_itself():
    text = "ꦲꦤ ꦕꦫ ꦏ"
    assert evalkit.match_scus(peer=text, models=text, embeddings=EMBEDDER).softpan == 1


def test_a_folder_scores_like_the_name_and_is_in_the_signature(fixtures, tmp_path):
    shutil.copytree(find_checkpoint(EMBEDDER).folder, tmp_path, dirs_exist_ok=True)
    inputs = {"peers": fixtures / "peers", "models": fixtures / "models", "pyramids": "auto"}
    named = evalkit.score(**inputs, embeddings=EMBEDDER)
    assert EMBEDDER in named.signature
    assert find_checkpoint(EMBEDDER).digest in named.signature
    assert (named["softpan"] != evalkit.score(**inputs)["softpan"]).any()
    # Loaded afresh and given one peer, so that nothing is shared with the batch.
    alone = evalkit.match_scus(
        peer=(fixtures / "peers/abstract/bees.txt").read_text(),
        models=[path.read_text() for path in fixtures.glob("models/bees.*")],
        embeddings=tmp_path,
    )
    assert alone.softpan == pytest.approx(named["softpan"][0, 0], abs=1e-6)


def test_each_text_is_embedded_once():
    embed, network = load_embedder(EMBEDDER), load_network(find_checkpoint(EMBEDDER), "auto")
    before = network.tokens
    embed(["red car", "blue car", "red car"])
    embed(["blue car"])
    assert network.tokens - before == 2 * len(["[CLS]", "red", "car", "[SEP]"])


def test_the_onnx_name_is_refused_with_the_name_to_use():
    with pytest.raises(evalkit.InputError, match=EMBEDDER):
        load_embedder("Xenova/all-MiniLM-L6-v2")


def test_the_core_imports_nothing_heavy():
    code = (
        "import evalkit, sys; evalkit.score_one(peer='Owls hunt.', models='Owls fly.', "
        "pyramids='auto'); print(*{'torch', 'tokenizers', 'huggingface_hub', 'scipy', "
        "'sklearn', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
