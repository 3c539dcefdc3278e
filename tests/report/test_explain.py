import json
import re

import pytest

import evalkit
from evalkit import explain

MARKUP = "<b>x</b></script>"


@pytest.fixture(scope="module")
def texts(fixtures):
    return {"peers": fixtures / "peers", "models": fixtures / "models"}


@pytest.fixture(scope="module")
def bees(texts):
    paths = ["--peers", texts["peers"], "--models", texts["models"]]
    return ["explain", *paths, "--topic", "bees", "--system", "abstract"]


def test_one_pair_worked_by_hand():
    found = explain(peer="The owls hunted at night.", models=["An owl hunts mice at night."])
    (match,) = found.matches["rouge-2"]
    assert match.phrases() == [("owls hunted", "owl hunts"), ("at night", "at night")]
    assert (match.hits, match.model_units, match.peer_units) == (2, 5, 4)
    assert (found.scores["rouge-2-r"], found.scores["rouge-2-p"]) == (2 / 5, 2 / 4)
    text = found.to_text("rouge-2")
    assert "The [owls hunted] [at night]." in text
    assert "Model 1: 2 of 5 bigrams\n  An [owl hunts] mice [at night]." in text


@pytest.mark.parametrize(
    "options",
    [{}, {"stopwords": "drop", "max_words": 12}, {"profile": "rouge155", "max_bytes": 90}],
)
def test_the_hits_give_the_scores(texts, options):
    scores = evalkit.score(**texts, **options)
    for row, system in enumerate(scores.systems):
        found = explain(**texts, topic="comet", system=system, scores=scores)
        for name, matches in found.matches.items():
            hits = sum(match.hits for match in matches)
            recall, precision = (scores[f"{name}-{part}"][row, 2] for part in "rp")
            assert hits / sum(match.model_units for match in matches) == pytest.approx(recall)
            assert hits / sum(match.peer_units for match in matches) == pytest.approx(precision)


def test_the_hits_give_the_scores_of_a_duc_peer(data):
    duc = data / "duc2006"
    files = {"peers": [duc / "peers/D0601.M.250.A.24"], "models": sorted(duc.glob("models/D0601*"))}
    found = explain(**files, profile="rouge155")
    scores = evalkit.score(**files, profile="rouge155")
    for name, matches in found.matches.items():
        recall = sum(m.hits for m in matches) / sum(m.model_units for m in matches)
        assert recall == pytest.approx(scores[f"{name}-r"][0, 0])


def test_the_authors_own_model_and_wordless_ones_are_left_out():
    models = {"A": "oak elm", "B": "oak ash", "C": "?!"}
    with pytest.warns(evalkit.Notice, match="without words left out"):
        found = explain(peer="oak elm", system="A", models=models)
    assert [(match.author, match.hits) for match in found.matches["rouge-1"]] == [("B", 1)]
    assert found.scores["rouge-1-r"] == 1 / 2


def test_the_scus_give_the_pyramid_scores(tmp_path):
    (tmp_path / "scus.txt").write_text("Owls hunt mice\tHerons eat fish\n")
    found = explain(peer="It rained. Owls hunt mice.", pyramids=tmp_path / "scus.txt")
    owls, herons = found.scus
    assert (found.peer.text[slice(*owls.window)], herons.window) == ("Owls hunt mice", None)
    assert found.scores["autopan2"] == 1 / 2
    assert found.scores["softpan"] == pytest.approx((owls.probability + herons.probability) / 2)
    assert re.search(r"found +Owls hunt mice\n +> Owls hunt mice", repr(found))
    assert re.search(r"missed +Herons eat fish", repr(found))


def test_the_commands_brackets_add_up_to_its_counts(run, bees):
    output = run(*bees, "--mark", "rouge-l").stdout
    models = re.findall(r"Model \w: (\d+) of \d+ words in order\n(.*?)\n\n", output, re.DOTALL)
    assert len(models) == 3
    assert all(int(hits) == text.count("[") > 0 for hits, text in models)
    assert "\x1b" not in output


def test_any_rouge_can_be_marked(run, bees):
    assert "[in the Orrin valley]" in run(*bees, "--mark", "ROUGE-3").stdout


def test_settings_come_from_the_signature_or_are_checked(run, bees, tmp_path):
    for name in ("scores.json", "scores.csv"):
        run("score", *bees[1:5], "--no-stem", "--per-summary", "-o", tmp_path / name)
    assert "not stemmed" in run(*bees, "--scores", tmp_path / "scores.json").stdout
    refusal = run(*bees, "--scores", tmp_path / "scores.csv", code=2).stderr
    assert "do not give the scores" in refusal
    assert "--signature" in refusal
    run(*bees, "--scores", tmp_path / "scores.csv", "--no-stem")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"system": "lead"}, r"name a topic \(--topic\): choose from bees"),
        ({"topic": "bees"}, "name a system"),
        ({"topic": "wasps"}, "there is no topic 'wasps'"),
        ({"topic": "bees", "system": "x"}, "no system 'x' on topic bees"),
        ({"peer": "oak"}, "either one text"),
        ({"models": None}, "give --models"),
    ],
)
def test_mistakes_are_named(texts, options, message):
    with pytest.raises(evalkit.InputError, match=message):
        explain(**texts | options)


def test_control_characters_do_not_reach_the_terminal():
    text = repr(explain(peer="oak \x1b[2J\1 elm\u202e", system="a\x07", models="oak elm"))
    assert r"[oak] \x1b[2J\x01 [elm]\u202e" in text
    assert text.replace("\n", "").isprintable()


def test_a_notebook_shows_markup_as_text():
    page = explain(peer=f"{MARKUP} oak", system=MARKUP, models={MARKUP: "oak"})._repr_html_()
    assert page.count("&lt;b&gt;x&lt;/b&gt;&lt;/script&gt;") == 3
    assert page.count(">oak</mark>") == 2


def test_a_notebook_ranks_scores():
    peers = {"low": ["oak ash", "fir yew"], MARKUP: ["oak elm", "fir ash"]}
    scores = evalkit.score(peers=peers, models=["oak elm", "fir box"], metrics="rouge-1")
    page = scores._repr_html_()
    assert MARKUP not in page
    assert page.index("&lt;b&gt;x") < page.index("<b>0.7500</b>") < page.index("<bdi>low")
    assert scores.signature in page


def test_copied_fragments_stand_beside_the_source():
    source = f"{'Rain fell. ' * 30}Owls hunt mice at night. {'Snow fell. ' * 30}"
    found = explain(peer="<t> Big owls hunt mice </t> at dawn.", sources=["Bees buzz.", source])
    text = found.to_text(width=200)
    assert "Big [owls hunt mice" in text
    assert re.search(r"Source 2, .*\n  … .{20,40} \[Owls hunt mice at\] night\..{20,40} …\n", text)
    assert "<t>" not in text
    assert ">Owls hunt mice at</mark> night" in found.to_html()
    (fragment,) = found.to_dict()["fragments"]
    assert fragment["origin"] == {"source": 1, "span": [330, 347], "text": "Owls hunt mice at"}


def test_each_sentence_shows_with_its_evidence(llms, invented):
    found = explain(**llms, topic="ferry", system="small", metrics=[invented])
    text = " ".join(found.to_text().split())
    assert "invented 0.3333 The share of sentences that are made up. Lower is better." in text
    assert "yes 0.90 Divers found deep cracks in the pier. > evidence: Divers found" in text
    assert re.search(r"NO 0.10 The .* \[Peter\] \[Walsh\], .* > nearest: .* Owen Hale", text)
    assert re.search(r"(?s)>Peter</mark>.*nearest.*Owen Hale", found.to_html())
    last = found.to_dict()["claims"][-1]
    assert (last["probability"], last["supported"]) == (0.1, False)
    assert [name["text"] for name in last["unsourced"]] == ["Peter", "Walsh"]
    assert found.sources[0][slice(*last["evidence"][0]["span"])] == last["evidence"][0]["text"]


def test_json_is_the_explanations_data(run, bees, texts, tmp_path):
    run(*bees, "--pyramids", "auto", "-o", tmp_path / "why.json")
    printed = json.loads(run(*bees, "--pyramids", "auto", "--format", "json").stdout)
    found = explain(**texts, pyramids="auto", topic="bees", system="abstract")
    assert printed == found.to_dict() == json.loads((tmp_path / "why.json").read_text())
    assert printed["scores"] == found.scores
    assert [len(one["phrases"]) for one in printed["matches"]["rouge-2"]] == [4, 5, 8]
    chances = [
        (scu["weight"], scu["verdicts"]["SoftPan"]["probability"]) for scu in printed["scus"]
    ]
    assert chances == [
        (s.weight, v.probability)
        for s, v in zip(found.scus, found.verdicts["SoftPan"], strict=True)
    ]


def test_a_tables_own_measures_are_shown_without_running_them(texts):
    scores = evalkit.score(**texts, metrics=["rouge-1", lambda peer: {"marks": peer.count(".")}])
    found = explain(**texts, scores=scores, topic="bees", system="abstract")
    assert found.scores["marks"] == 3


def test_a_notebook_sets_language_and_direction():
    page = explain(peer="NASA שלום עולם טוב", models="hello world", language="he").to_html()
    assert re.findall(r'dir="(\w+)" lang="(\w+)"', page) == [("rtl", "he"), ("ltr", "he")]
