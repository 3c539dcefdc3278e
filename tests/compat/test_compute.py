"""`compute` beside `rouge_score`, which `evaluate` wraps."""

import random
from statistics import fmean
from types import SimpleNamespace

import numpy as np
import pytest
from rouge_score.rouge_scorer import RougeScorer

from evalkit import InputError, Notice
from evalkit.compat import compute, evaluate

WORDS = ["owls", "Owl", "hunting", "hunts", "mice", "the", "3", "don't", "<pad>", ".", "\n", "\n"]
TYPES = ["rouge1", "rouge2", "rougeL", "rougeLsum"]


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
@pytest.mark.parametrize("options", [{}, {"use_stemmer": True}, {"tokenizer": str.split}])
def test_the_scores_are_rouge_scores(monkeypatch, options):
    monkeypatch.setattr(evaluate, "_CHUNK", 2000)
    rng = random.Random(0)

    def text():
        return " ".join(rng.choices(WORDS, k=rng.randrange(15)))

    predictions = [text() for _ in range(80)]
    references = [[text() for _ in range(rng.randint(1, 3))] for _ in predictions]
    tokenizer = SimpleNamespace(tokenize=str.split) if "tokenizer" in options else None
    oracle = RougeScorer(TYPES, options.get("use_stemmer", False), tokenizer=tokenizer)
    scores = list(map(oracle.score_multi, references, predictions, strict=True))
    each = compute(predictions=predictions, references=references, use_aggregator=False, **options)
    means = compute(predictions=np.array(predictions), references=references, **options)
    assert list(means) == TYPES
    for name in TYPES:
        expected = [score[name].fmeasure for score in scores]
        assert each[name] == pytest.approx(expected, abs=1e-12)
        assert means[name] == pytest.approx(fmean(expected), abs=1e-12)


def test_chosen_types_and_mistakes():
    texts = {"predictions": ["Frost came."], "references": ["Frost came early."]}
    assert compute(**texts, rouge_types=["rouge1"]) == {"rouge1": 0.8}
    with pytest.warns(Notice, match="tokens"):
        compute(**texts | {"references": [["Frost", "came"]]})
    for change, message in [
        ({"references": []}, "1 predictions and 0 references"),
        ({"predictions": [[101, 102]]}, "not a text"),
        ({"rouge_types": ["bleu"]}, "unknown rouge type"),
    ]:
        with pytest.raises(InputError, match=message):
            compute(**texts | change)
