import json
import math
import sys
from dataclasses import dataclass
from functools import partial

import pytest

import evalkit

TEXTS = {"peers": {"a": ["Owls hunt.", "Snow."], "b": ["Owls.", "Rain fell."]}}
TEXTS["models"] = ["Owls hunt mice.", "Snow fell."]
MODULE = """
def judge(peer, models):
    return len(peer) / len(models[0])

def errors(peer):
    return {"commas": peer.count(","), "stops": peer.count(".")}

errors.higher_is_better = {"commas": False, "stops": None}
"""


def brevity(peer, models):
    return len(models[0]) / len(peer)


@pytest.fixture
def mine(tmp_path, monkeypatch, fixtures):
    """The user's module in the working folder, and the options that name a campaign."""
    (tmp_path / "mine.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield ["--peers", fixtures / "peers", "--models", fixtures / "models"]
    sys.modules.pop("mine", None)


def test_a_function_stands_among_the_others():
    scores = evalkit.score(**TEXTS, metrics=["words", brevity, "rouge-1"])
    assert scores.measures == ["words", "brevity", "rouge-1-r", "rouge-1-p", "rouge-1-f"]
    assert scores["brevity"].tolist() == [[1.5, 2], [3, 1]]
    assert evalkit.score_one(peer="ab", models="abcd", metrics=[brevity]) == {"brevity": 2}
    assert evalkit.explain(peer="ab", models="abcd", metrics=[brevity]).scores == {"brevity": 2}


def test_a_partial_and_optional_parameters():
    def size(peer, sources=None, scale=1):
        return scale * len(sources[0] if sources else peer)

    assert evalkit.score_one(peer="ab", metrics=[partial(size, scale=3)]) == {"size": 6}
    assert evalkit.score_one(peer="ab", sources="abc", metrics=[size]) == {"size": 3}


def test_a_writer_is_not_scored_against_their_own_model():
    texts = {"peers": {"A": {"t": "one"}}, "models": {"t": {"A": "one", "B": "three"}}}
    assert evalkit.score(**texts, metrics=[brevity])["brevity"].item() == 5 / 3


@pytest.mark.parametrize("result", [math.nan, math.inf, None, "1", [1], {}, {"x": None}])
def test_what_is_no_finite_number_is_refused(result):
    def odd(peer):
        return result if peer == "Owls." else {"x": 1} if isinstance(result, dict) else 1

    with pytest.raises(evalkit.InputError, match="system b on topic 1"):
        evalkit.score(**TEXTS, metrics=[odd])


def test_an_exception_names_the_peer():
    with pytest.raises(evalkit.InputError, match=r"ZeroDivisionError on .*system a on topic 2"):
        evalkit.score(**TEXTS, metrics=[lambda peer: 1 / (peer != "Snow.")])


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ([lambda summary: 1], "takes peer and"),
        ([lambda peer, sources: 1], "needs sources"),
        ([lambda peer: 1, lambda peer: 2], "two of the metrics"),
        (["words", lambda peer: {"words": 1}], "two columns"),
        (["nowhere:metric"], "cannot import nowhere:metric"),
        (["math:pi"], "not a function"),
    ],
)
def test_refusals(metrics, message):
    with pytest.raises(evalkit.InputError, match=message):
        evalkit.score(**TEXTS, metrics=metrics)


def test_an_object_is_a_metric():
    @dataclass(frozen=True)
    class Letters:
        letter: str
        needs = frozenset()
        measures = (evalkit.Measure("letters", higher_is_better=False),)

        def score(self, chunk):
            return [[peer.count(self.letter) for peer in chunk.peers.texts()]]

        def signature(self):
            return {"letter": self.letter}

    scores = evalkit.score(**TEXTS, metrics=[Letters("l")])
    assert scores["letters"].tolist() == [[1, 0], [1, 2]]
    assert "|letter:l|" in scores.signature
    assert scores.standing("letters").ranks == {0: 1, 1: 2}


def test_every_command_takes_a_module_s_function(run, mine, fixtures):
    texts = [*mine, "--metrics", "mine:judge,mine:errors"]
    run("score", *texts, "--per-summary", "--jobs", 2, "-o", "scores.json")
    assert run("score", *texts, "--per-summary", "--format", "json").stdout_bytes == (
        (fixtures.cwd() / "scores.json").read_bytes()
    )
    scores = evalkit.read_scores("scores.json")
    assert [scores.kinds[name].higher_is_better for name in scores] == [True, False, None]
    human = ["--human", fixtures / "judgments.csv", "--resamples", 20]
    assert "judge" in run("compare", "scores.json", "--measure", "judge").stdout
    assert "judge" in run("correlate", "scores.json", *human, "--metrics", "judge").stdout
    assert "commas" in run("explain", *texts, "--topic", "bees", "--system", "lead").stdout
    run("plot", "intervals", "scores.json", "--measure", "commas", "-o", "commas.svg")
    run("report", "scores.json", *texts, "-o", "report.html")


def test_a_file_imports_nothing(run, mine):
    run("score", *mine, "--metrics", "mine:judge", "--per-summary", "-o", "scores.json")
    del sys.modules["mine"]
    signature = evalkit.read_scores("scores.json").signature
    assert "--metrics mine:judge" in run("score", *mine, "--signature", signature, code=2).stderr
    run("explain", *mine, "--scores", "scores.json", "--topic", "bees", "--system", "lead")
    run("report", "scores.json", *mine, "-o", "report.html")
    assert "mine" not in sys.modules
    again = run(
        "score", *mine, "--signature", signature, "--metrics", "mine:judge", "--format=json"
    )
    assert json.loads(again.stdout)["signature"] == signature


@pytest.mark.parametrize("per_summary", [[], ["--per-summary"]])
def test_scores_are_read_back_whole(run, mine, fixtures, per_summary):
    options = {"metrics": "rouge-2,mine:errors", "pyramids": "auto", "seed": 3}
    flags = [*(f"--{name}", value) for name, value in options.items()]
    run("score", *mine, *flags, *per_summary, "-o", "scores.json")
    scores = evalkit.score(peers=fixtures / "peers", models=fixtures / "models", **options)
    again = evalkit.read_scores("scores.json")
    assert again.means().equals(scores.means())
    assert (again.signature, again.description) == (scores.signature, scores.description)
