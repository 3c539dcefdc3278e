"""The stand-ins for `rouge_score` beside that package. Equal means to the last bit."""

import inspect
import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score import rouge_scorer as their_scorer
from rouge_score import scoring as their_scoring
from rouge_score import tokenizers as their_tokenizers

from evalkit import InputError, Notice
from evalkit.compat import rouge_scorer, scoring, tokenizers

pytestmark = pytest.mark.filterwarnings("ignore::evalkit.Notice")

TYPES = ["rouge1", "rouge2", "rouge4", "rougeL", "rougeLsum"]
SAMPLE = "a the Owls owl hunted hunting dying skies U.S. it's 3.5 café İs \u212aeys 山 <n> - ?"
WORDS = SAMPLE.split()
GAPS = [" "] * 8 + ["\n", "\n\n", "\r\n", "\t", "\u2028", ""]


def random_text(rng, most=30):
    return "".join(rng.choice(WORDS) + rng.choice(GAPS) for _ in range(rng.randint(0, most)))


def both(*arguments, **keywords):
    return (side.RougeScorer(*arguments, **keywords) for side in (rouge_scorer, their_scorer))


class BySpaces:
    """Gives empty tokens, and tokens across line ends."""

    def tokenize(self, text):
        return text.split(" ")


class CodePoints:
    def tokenize(self, text):
        return [ord(char) for char in text if char.isalpha()]


@pytest.mark.parametrize(
    "keywords",
    [{}, {"use_stemmer": True}, {"tokenizer": BySpaces()}, {"tokenizer": CodePoints()}],
)
def test_random_texts(keywords):
    ours, theirs = both(TYPES, **keywords)
    rng = random.Random(0)
    for _ in range(200):
        peer, *models = (random_text(rng) for _ in range(4))
        assert ours.score(models[0], peer) == theirs.score(models[0], peer)
        assert ours.score_multi(models, peer) == theirs.score_multi(models, peer)


@pytest.mark.parametrize("tokenizer", [None, BySpaces()])
def test_long_texts_take_the_batch_engine(tokenizer):
    ours, theirs = both(TYPES, True, tokenizer=tokenizer)
    rng = random.Random(1)
    for _ in range(20):
        peer, models = random_text(rng), [random_text(rng) + "." * 7000, random_text(rng), ""]
        scores = ours.score_multi(models, peer)
        assert scores == theirs.score_multi(models, peer)
        assert {type(value) for score in scores.values() for value in score} == {float}
    assert ours.score("." * 7000, "") == theirs.score("." * 7000, "")


def test_realsumm(data):
    ours, theirs = both(TYPES, use_stemmer=True)
    models = (data / "realsumm" / "references.txt").read_text().splitlines()
    files = sorted((data / "realsumm" / "summaries").iterdir())
    assert len(files) == 25
    for start, file in enumerate(files):
        for model, peer in list(zip(models, file.read_text().splitlines(), strict=True))[start::12]:
            model, peer = model.replace("</t> <t>", "\n"), peer.replace(" . ", " .\n")
            assert ours.score(model, peer) == theirs.score(model, peer)


@given(st.lists(st.sampled_from("abc")), st.lists(st.sampled_from("abd")))
def test_lcs_ind(ref, can):
    assert rouge_scorer.lcs_ind(ref, can) == their_scorer.lcs_ind(ref, can)


@given(st.text() | st.text("aeiysdng \n"), st.booleans())
def test_any_text_has_the_same_tokens(text, stem):
    expected = their_tokenizers.DefaultTokenizer(stem).tokenize(text)
    assert tokenizers.DefaultTokenizer(stem).tokenize(text) == expected


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(rouge_scorer, their_scorer), (scoring, their_scoring), (tokenizers, their_tokenizers)],
)
def test_the_same_signatures(ours, theirs):
    def shape(function):
        return [(one.name, one.default) for one in inspect.signature(function).parameters.values()]

    names = {
        name
        for name, one in vars(theirs).items()
        if getattr(one, "__module__", "") == theirs.__name__
    }
    public = {name for name in names if name[0] != "_"}
    assert public
    for name in public:
        assert shape(getattr(ours, name)) == shape(getattr(theirs, name))
        for method, function in vars(getattr(theirs, name)).items():
            if method[0] != "_" and inspect.isfunction(function):
                assert shape(getattr(getattr(ours, name), method)) == shape(function)


@pytest.mark.parametrize(("pairs", "level", "samples"), [(1, 0.95, 5), (700, 0.9, 1000), (9, 1, 1)])
def test_the_aggregator_draws_the_same_resamples(pairs, level, samples):
    results = []
    for side in (scoring, their_scoring):
        aggregator = side.BootstrapAggregator(level, samples)
        for one, two in np.random.default_rng(0).random((pairs, 2, 3)):
            aggregator.add_scores({"rouge2": side.Score(*one), "rouge1": side.Score(*two)})
        np.random.seed(3)
        results.append(repr(aggregator.aggregate()))
    assert results[0] == results[1]


def test_split_summaries():
    texts = "Owls hunt. Mice hide.", "Mice hide. Owls\nhunt."
    for tokenizer in (None, BySpaces()):
        scorer = rouge_scorer.RougeScorer(["rougeLsum"], split_summaries=True, tokenizer=tokenizer)
        assert scorer.score(*texts) == {"rougeLsum": (1, 1, 1)}


def test_a_scorer_and_its_scores_can_be_pickled():
    scorer = pickle.loads(pickle.dumps(rouge_scorer.RougeScorer(["rouge1"], use_stemmer=True)))
    scores = pickle.loads(pickle.dumps(scorer.score(b"owls hunted mice there", "owl hunts")))
    assert scores == {"rouge1": scoring.Score(precision=1, recall=0.5, fmeasure=2 / 3)}


def test_one_target_is_not_its_letters():
    assert rouge_scorer.RougeScorer(["rouge1"]).score_multi("a b", "a")["rouge1"].recall == 0.5


def test_text_that_is_mostly_dropped_gets_a_notice():
    with pytest.warns(Notice, match="drops most"):
        assert rouge_scorer.RougeScorer(["rouge1"]).score("река", "река") == {"rouge1": (0, 0, 0)}


def test_bad_input():
    scorer = rouge_scorer.RougeScorer(["rouge1"])
    for call, message in [
        (lambda: rouge_scorer.RougeScorer(["rouge10"]).score("a", "a"), "'rouge10'"),
        (lambda: scorer.score("a", None), "prediction is None"),
        (lambda: scorer.score_multi([], "a"), "targets is empty"),
        (lambda: scoring.BootstrapAggregator(95), "confidence_interval is 95"),
        (lambda: scoring.BootstrapAggregator(n_samples=0), "n_samples is 0"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
