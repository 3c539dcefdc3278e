import json
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
lazy import torch
lazy import transformers

from evalkit import InputError
from evalkit.neural import checkpoints
from evalkit.neural.checker import load_checker
from evalkit.neural.checkpoints import CACHE_ONLY, NotCached, find_checkpoint
from evalkit.neural.encoder import load_encoder
from evalkit.neural.network import batches, windows

PAIRS = [
    ("The mayor resigned on Monday after a long dispute.", "The mayor stepped down."),
    ("The mayor did not resign.", "The mayor stepped down."),
    ("Rain fell. " * 45 + "The match was then called off.", "The match was cancelled."),
    ("", "Owls hunt."),
]


@given(st.lists(st.integers(1, 300), max_size=80))
def test_batches_hold_each_input_once_with_little_padding(sizes):
    found = list(batches(sizes, 256))
    assert sorted(at for batch in found for at in batch) == list(range(len(sizes)))
    for batch in found:
        padded = len(batch) * max(sizes[at] for at in batch)
        assert len(batch) == 1 or padded <= min(256, 1.1 * sum(sizes[at] for at in batch))


@given(st.integers(0, 3000), st.integers(4, 600))
def test_windows_cover_everything(size, most):
    spans = windows(size, most, most // 4)
    assert (spans[0][0], spans[-1][1]) == (0, size)
    assert all(end - start <= most for start, end in spans)
    assert all(a[1] - b[0] >= most // 4 for a, b in pairwise(spans))


def test_answers_equal_those_of_plain_transformers(small):
    tokenizer = transformers.AutoTokenizer.from_pretrained(small.folder)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(small.folder)
    with torch.no_grad():
        logits = [network(**tokenizer(*pair, return_tensors="pt")).logits[0] for pair in PAIRS]
    expected = [row.softmax(0)[network.config.label2id["entailment"]].item() for row in logits]
    assert load_checker(small.name)(PAIRS) == pytest.approx(expected, rel=1e-3)
    assert expected[0] > 0.9 > 0.1 > expected[1]


def test_threads_share_one_copy_and_get_the_same_answers(small, monkeypatch):
    monkeypatch.setenv("EVALKIT_CACHE", "off")
    checker = load_checker(small.name)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda pair: checker([pair])[0], PAIRS))
        copies = set(pool.map(lambda _: load_checker(small.name).network, PAIRS))
    assert len(copies) == 1
    assert together == pytest.approx(checker(PAIRS), abs=1e-5)


def test_a_long_pair_is_read_to_its_end(small, monkeypatch):
    checker = load_checker(small.name)
    monkeypatch.setattr(checker.network, "limit", 48)
    filler = "The weather was mild and the roads were quiet. " * 8
    late, absent, half = checker(
        [
            (filler + "The mayor resigned.", "The mayor resigned."),
            (filler, "The mayor resigned."),
            (filler, filler + "The mayor resigned after a huge storm closed the roads."),
        ]
    )
    assert late > 0.5 > max(absent, half)


def test_a_long_text_has_a_vector_for_each_token(embedder, monkeypatch):
    encoder = load_encoder(embedder, "cpu")
    text = "Owls hunt mice at night, while herons wade in cold rivers and kings build tall castles."
    [whole] = encoder([text])
    monkeypatch.setattr(encoder.network, "limit", 10)
    [windowed] = encoder([text + " "])
    assert windowed.ids == whole.ids
    nearest = (windowed.vectors @ whole.vectors.T).argmax(axis=1)
    assert nearest[whole.own].tolist()[:-1] == list(range(1, len(whole.ids) - 2))


def test_the_cache_alone_runs_nothing(small):
    checker, cached = load_checker(small.name), load_checker(small.name, CACHE_ONLY)
    with pytest.raises(NotCached):
        cached(PAIRS[:2])
    before = checker.network.tokens
    assert checker(PAIRS[:2]).tolist() == cached(PAIRS[:2]).tolist()
    assert checker.network.tokens - before == checker.count_tokens(PAIRS[:2])
    with pytest.raises(NotCached, match="has not been downloaded"):
        load_checker("nobody/nothing", CACHE_ONLY)


def test_the_digest_is_of_the_contents(small, altered, tmp_path):
    folder = altered(small, {"tokenizer_config.json": "{}"})
    assert find_checkpoint(folder).digest != small.digest
    original = (small.folder / "tokenizer_config.json").read_bytes()
    (tmp_path / "tokenizer_config.json").write_bytes(original)
    assert find_checkpoint(folder).digest == small.digest


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"model.safetensors": None}, "safetensors only"),
        ({"model.safetensors": "half a download"}, "cannot be run"),
        ({"config.json": "{"}, "cannot be run"),
        ({}, "trained for entailment"),
    ],
)
def test_a_folder_that_is_no_checker(embedder, altered, files, message):
    with pytest.raises(InputError, match=message):
        load_checker(altered(embedder, files))(PAIRS[:1])


def test_a_checkpoint_s_own_code_is_not_run(embedder, altered, tmp_path):
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    folder = altered(embedder, {"config.json": json.dumps(config)})
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="remote code"):
        load_checker(folder)(PAIRS[:1])
    assert not (tmp_path / "ran").exists()


def test_labels_that_do_not_say_which_is_entailment(small, monkeypatch):
    checker = load_checker(small.name)
    monkeypatch.setattr(checker.network.config, "id2label", {0: "A", 1: "B", 2: "C"})
    with pytest.raises(InputError, match="has the labels A, B, C"):
        checker(PAIRS[:1])


def test_offline_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="hf download nobody/nothing --local-dir"):
        find_checkpoint("nobody/nothing")


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(checkpoints, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install .*transformers"):
        load_checker()


def test_a_device_that_is_not_there(small, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="no cuda device"):
        load_checker(small.name, "cuda")(PAIRS[:1])


def test_a_language_that_the_checker_does_not_know(small):
    with pytest.raises(InputError, match="no default checker knows the language fi"):
        load_checker(language="fi")
    with pytest.raises(InputError, match="knows only English"):
        load_checker(small.name, language="de")


def test_a_function_is_cached_only_under_a_name():
    asked = []

    def judge(pairs):
        asked.extend(pairs)
        return [float("not" not in premise) for premise, _ in pairs]

    for _ in range(2):
        assert load_checker(judge)(PAIRS[:2] * 2).tolist() == [1, 0, 1, 0]
    assert len(asked) == 4
    judge.cache_name = "first prompt"
    for _ in range(2):
        assert load_checker(judge)(PAIRS[:2]).tolist() == [1, 0]
    assert len(asked) == 6


@pytest.mark.parametrize("given", [[0.5], [0.5, 7], [0.5, np.nan], ["yes", "no"], None])
def test_a_function_must_give_probabilities(given):
    with pytest.raises(InputError, match="a probability from 0 to 1"):
        load_checker(lambda pairs: given)(PAIRS[:2])
