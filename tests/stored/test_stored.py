"""Files in each released format still open, and give what they gave. Never write them anew."""

import json
from pathlib import Path

import pytest

import evalkit
import summarizers

HERE = Path(__file__).parent


@pytest.mark.parametrize("system", ["svc-top3", "boosted", "mlsum"])
def test_trained_systems(fixtures, system):
    model, expected = HERE / f"{system}-v1.model", (HERE / "summaries-v1.json").read_text()
    found = summarizers.summarize(fixtures / "questions.json", model=model, max_sentences=1)
    assert found == json.loads(expected)[system]


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
def test_scores_open_and_their_signature_repeats_them(fixtures):
    stored = json.loads((HERE / "scores-v1.json").read_text())
    assert len(evalkit.compare(HERE / "scores-v1.json", "rouge-2-r")) == 10
    again = evalkit.score(
        peers=fixtures / "peers", models=fixtures / "models", signature=stored["signature"]
    )
    assert again.to_frame().to_dict("records") == stored["rows"]
