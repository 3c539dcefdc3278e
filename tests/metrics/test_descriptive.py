import json

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import evalkit
from evalkit.text.tokens import words

ALL = "words,sentences,repetition,compression,coverage,density,novel-1,novel-2,novel-3,novel-4"


def fragments(peer, sources):
    """The greedy procedure of Grusky, Naaman and Artzi, a word at a time."""
    lengths, i = [], 0
    while i < len(peer):
        best = 0
        for source in sources:
            j = 0
            while j < len(source):
                run = 0
                while peer[i + run : i + run + 1] == source[j + run : j + run + 1] != []:
                    run += 1
                best, j = max(best, run), j + max(run, 1)
        lengths.append(best)
        i += max(best, 1)
    return lengths


def ngrams(text, n):
    return [tuple(text[at : at + n]) for at in range(len(text) - n + 1)]


def plainly(peer, sources):
    peer, sources = words(peer), [words(source) for source in sources]
    lengths, trigrams, size = fragments(peer, sources), ngrams(peer, 3), max(len(peer), 1)
    found = {
        "words": len(peer),
        "repetition": (len(trigrams) - len(set(trigrams))) / max(len(trigrams), 1),
        "compression": sum(map(len, sources)) / size * bool(peer),
        "coverage": sum(lengths) / size,
        "density": sum(length**2 for length in lengths) / size,
    }
    for n in range(1, 5):
        known, own = {*ngrams(source, n) for source in sources}, ngrams(peer, n)
        found[f"novel-{n}"] = sum(gram not in known for gram in own) / max(len(own), 1)
    return found


def test_a_worked_example():
    found = evalkit.score_one(
        peer="Owls hunt mice daily. Snow fell.",
        sources="At night owls hunt mice. Then snow fell on the hills again.",
        metrics=ALL,
    )
    assert list(found.values()) == pytest.approx(
        [6, 2, 0, 2, 5 / 6, (9 + 4) / 6, 1 / 6, 2 / 5, 3 / 4, 1]
    )


def texts(least):
    return st.lists(st.sampled_from("aaabbc"), min_size=least, max_size=30).map(" ".join)


@pytest.mark.filterwarnings("ignore::evalkit.Notice")
@given(
    st.lists(
        st.tuples(texts(0), texts(0), st.lists(texts(1), min_size=1, max_size=3)),
        min_size=1,
        max_size=4,
    )
)
@example([("a a b", "", ["a a a b"])])  # the paper's scan passes over the longest match
def test_a_batch_equals_the_plain_version(topics):
    first, second, sources = map(list, zip(*topics, strict=True))
    sources = [dict(enumerate(own)) for own in sources]  # a list of single words is refused
    scores = evalkit.score(peers={"x": first, "y": second}, sources=sources, metrics=ALL)
    for at, (*peers, own) in enumerate(topics):
        for system, peer in enumerate(peers):
            expected = plainly(peer, own)
            assert {name: scores[name][system, at] for name in expected} == pytest.approx(expected)


def test_news_equals_the_plain_version(data):
    folder = data / "judged" / "summeval"
    campaign = evalkit.read_campaign(peers=folder / "peers.jsonl", sources=folder / "sources.jsonl")
    scores = evalkit.score(campaign, metrics="density,coverage")
    for at, topic in list(enumerate(campaign.by_topic()))[::12]:
        expected = [plainly(peer, topic.sources)["density"] for peer in topic.peers]
        assert scores["density"][:, at] == pytest.approx(expected)


def test_a_long_source_copied_whole():
    source = " ".join(f"w{word}" for word in np.random.default_rng(0).zipf(1.3, 100_000))
    assert evalkit.score_one(peer=source, sources=source, metrics="density") == {"density": 100_000}


def test_sources_bring_their_measures_and_none_is_ranked(run, tmp_path):
    for name, text in {
        "a": "Owls hunt.",
        "b": "Owls hunt bats.",
        "docs": "Owls hunt mice.",
    }.items():
        (tmp_path / f"{name}.txt").write_text(f"{text}\n{text}\n")
    texts = [*("--peers", tmp_path / f"{name}.txt") for name in "ab"]
    texts += ["--sources", tmp_path / "docs.txt"]
    printed = run("score", *texts).stdout
    assert "novel-2" in printed and "ranked" not in printed
    run("score", *texts, "--per-summary", "-o", tmp_path / "scores.csv")
    scores = evalkit.read_scores(tmp_path / "scores.csv")
    assert scores.measures == ["words", "compression", "coverage", "density", "novel-2"]
    assert scores.standing("words").ranks == {}
    assert json.loads(run("score", *texts, "--format", "json").stdout)["rows"][1]["words"] == 3


def test_fragments_point_at_both_texts():
    peer, sources = "Now: owls hunt mice; snow fell.", ["Snow fell early.", "The Owls hunt mice."]
    found = evalkit.explain(peer=peer, sources=sources).fragments
    assert [peer[slice(*one.span)] for one in found] == ["owls hunt mice", "snow fell"]
    origins = [sources[one.origin.source][slice(*one.origin.span)] for one in found]
    assert origins == ["Owls hunt mice", "Snow fell"]


def test_a_missing_input_is_named():
    with pytest.raises(evalkit.InputError, match="coverage needs sources: give --sources"):
        evalkit.score_one(peer="Owls.", models="Owls.", metrics="words,coverage")
    with pytest.raises(evalkit.InputError, match="no source with words"):
        evalkit.score_one(peer="Owls.", sources="...")
