import subprocess
import sys

import pytest

import evalkit

TWO_LONG_TEXTS = """
import random, evalkit
rng = random.Random(0)
words, weights = [f"w{n}" for n in range(5000)], [1 / n for n in range(1, 5001)]
def text():
    return BETWEEN.join(" ".join(rng.choices(words, weights, k=20)) for _ in range(1000))
print(evalkit.score_one(peer=text(), models=text())["rouge-l-f"])
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.parametrize("between", ["\n", " "])
def test_two_texts_of_20000_words_fit_in_500_mb(between):
    script = TWO_LONG_TEXTS.replace("BETWEEN", repr(between))
    score, kilobytes = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert 0 < float(score) < 1
    assert int(kilobytes) < 500_000


@pytest.mark.parametrize(
    ("words", "metric", "message"),
    [
        (1_100_000, "rouge-1", "2,000,000 characters"),
        (200_001, "rouge-1", "200,001 words"),
        (11_000, "rouge-s*", "smaller gap"),
        (6_000, "rouge-s*", "repeats a word"),
        (40_000, "rouge-l", "a sentence on each line"),
        (11_000, "rouge-w", "a sentence on each line"),
    ],
)
def test_texts_past_a_limit_are_refused_by_name(words, metric, message):
    with pytest.raises(evalkit.InputError, match=f"topic 2.*{message}"):
        evalkit.score(peers=["a", "a " * words], models=["a", "a " * words], metrics=metric)


def test_too_many_pairs_of_sentences_are_refused():
    with pytest.raises(evalkit.InputError, match="40,000 and 40,000 sentences"):
        evalkit.score(peers=["a\n" * 40_000], models=["a\n" * 40_000])


def test_too_many_models_are_refused():
    with pytest.raises(evalkit.InputError, match="1,001 models"):
        evalkit.score(peers=["a"], models=[["a b"] * 1001])
