"""The default checkpoint, on model-written texts."""

import json
import os

import pytest

import evalkit
from evalkit import InputError
from evalkit.neural.checker import CheckpointChecker
from evalkit.neural.checkpoints import CHECKER, find_checkpoint

SPANISH = "El ferri no funcionará durante seis semanas por los daños que sufrió el muelle."


@pytest.fixture(scope="module", autouse=True)
def _downloaded():
    try:
        find_checkpoint(CHECKER)
    except InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.mark.parametrize(
    "false",
    [
        "Repairs will cost £4.2 million.",
        "Owen Hale owns the island's only shop.",
        "The school will not move its lessons online.",
    ],
)
def test_a_planted_sentence_is_the_only_one_unsupported(checked, article, false):
    peer = f"The Holm ferry is being suspended for six weeks. {false} The chairman said sorry."
    assert list(checked(peer, article, checker=None).supported) == [True, False, True]


def test_a_quotation_counts_only_if_the_checker_agrees(checked):
    source = "It is false that the mayor took the money. The clerk left early, as she often did."
    found = checked("The mayor took the money. The clerk left early.", source, checker=None)
    assert list(found.supported) == [False, True]
    assert found.probability.iloc[1] == 1


def test_a_dialogue(checked):
    chat = "Ines: I baked a cake. Do you want some?\nOmar: Sure!\nInes: I'll bring it tomorrow"
    peer = "Ines will bring Omar some cake tomorrow. Omar baked a cake."
    assert list(checked(peer, chat, checker=None).supported) == [True, False]


def test_the_command_lists_the_sentences_behind_its_scores(run, tmp_path):
    table = tmp_path / "run.jsonl"
    row = {
        "doc": "The library will close in June.",
        "llm": "The library is closing. It closes in May.",
    }
    table.write_text(json.dumps(row))
    line = "score", table, "--peers", "llm", "--sources", "doc", "--format", "json"
    [scores] = json.loads(run(*line, "--metrics", "faithfulness").stdout)["rows"]
    found = json.loads(run(*line, "--metrics", "faithfulness", "--per-sentence").stdout)
    weakest, other = found["rows"]
    assert (weakest["sentence"], weakest["unsourced"]) == ("It closes in May.", "May")
    assert scores["faithfulness-min"] == weakest["probability"] < 0.5
    assert scores["faithfulness"] == (weakest["probability"] + other["probability"]) / 2
    printed = run(*line[:-2], "--metrics", "faithfulness-min", "--per-sentence").stdout
    assert printed.split("\n")[0].split()[-2:] == ["sentence", "unsourced"]
    assert "--metrics faithfulness" in run(*line, "--per-sentence", code=2).output


@pytest.mark.parametrize(
    ("peer", "source", "language"),
    [
        (SPANISH, SPANISH, None),
        (SPANISH, SPANISH, "en"),
        (SPANISH, None, None),
        ("The ferry will stop.", "渡轮将停航六周，因为码头在暴风雨中受损。", None),
        ("เรือข้ามฟากจะหยุดให้บริการ", "เรือข้ามฟากจะหยุดให้บริการหกสัปดาห์", "th"),
    ],
)
def test_a_language_that_the_checker_lacks_is_refused(article, peer, source, language):
    with pytest.raises(InputError, match="--checker"):
        evalkit.score_one(
            peer=peer, sources=source or article, metrics="faithfulness", language=language
        )


def test_another_checkpoints_answers_are_pooled_and_not_calibrated(checked, article, monkeypatch):
    def answer(self, pairs):
        return [0.8 if premise == article else 0.5 for premise, _ in pairs]

    monkeypatch.setattr(CheckpointChecker, "digest", "another")
    monkeypatch.setattr(CheckpointChecker, "__call__", answer)
    found = checked("Divers found 9 cracks.", article, checker=None)
    assert list(found.probability) == pytest.approx([2 / 3])  # odds of 1 and 4 give odds of 2
