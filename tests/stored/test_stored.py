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
def test_scores_open_and_their_signature_is_repeated_or_refused(fixtures):
    stored = json.loads((HERE / "scores-v1.json").read_text())
    assert len(evalkit.compare(HERE / "scores-v1.json", "rouge-2-r")) == 10
    texts = {"peers": fixtures / "peers", "models": fixtures / "models"}
    with pytest.raises(evalkit.InputError, match=r"needs splitter rules1.*with evalkit 0\.1\.0"):
        evalkit.score(**texts, signature=stored["signature"])
    # These texts are plain ASCII, where the script's profile gives the same rouge-2.
    unchanged = stored["signature"].replace("default", "rouge155").replace(":auto", ":lines")
    assert (
        evalkit.score(**texts, signature=unchanged).to_frame().to_dict("records") == stored["rows"]
    )
