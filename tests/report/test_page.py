"""What goes into the page. `test_browser` tries what it does."""

import json
import re

import lxml.html
import numpy as np
import pandas as pd
import pytest

import evalkit
from evalkit.neural import checkpoints
from evalkit.report.page import explaining, selection, writing

ONE = {"metrics": "rouge-2"}


@pytest.fixture(scope="module")
def texts(fixtures):
    return {"peers": fixtures / "peers", "models": fixtures / "models"}


@pytest.fixture(scope="module")
def scores(texts):
    return evalkit.score(**texts, **ONE, stem=False, seed=3)


@pytest.fixture
def report(tmp_path):
    def report(scores=None, **options):
        evalkit.write_report(scores, output=tmp_path / "report.html", **options)
        return lxml.html.parse(tmp_path / "report.html").getroot()

    return report


def said(element):
    return " ".join(element.text_content().split())


def board(page):
    rows = page.xpath("//table[@id='board']//tr[@data-system]")
    return {
        said(row.find("th")): [said(td) for td in row.xpath("td[@data-measure]")] for row in rows
    }


def data_of(page):
    return json.loads(page.get_element_by_id("data").text)


def embedded(page):
    return data_of(page)["texts"]["topics"]


def views(page):
    return [view["name"] for view in data_of(page)["texts"]["views"]]


def test_the_leaderboard_has_the_runs_intervals_from_either_table(report, scores):
    means = scores.means().sort_values("rouge-2-r", ascending=False)
    columns = means[["system", "rouge-2-r", "rouge-2-r-low", "rouge-2-r-high"]].to_numpy()
    expected = [(name, [f"{mean:.4f} {low:.3f}–{high:.3f}"]) for name, mean, low, high in columns]
    for table in (scores, means):
        assert list(board(report(table, measures="rouge-2-r")).items()) == expected


def test_the_command_and_the_signature_are_shown(run, tmp_path, texts, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("score", *(f"--{k}={v}" for k, v in texts.items()), "--per-summary", "-o", "my scores.json")
    run("report", "my scores.json", "--measures", "rouge-2-r")
    page = lxml.html.parse("report.html").getroot()
    typed = "evalkit report 'my scores.json' --measures rouge-2-r"
    assert said(page.get_element_by_id("command")) == typed
    signature = json.loads((tmp_path / "my scores.json").read_text())["signature"]
    assert said(page.get_element_by_id("signature")) == signature
    assert (
        "is part of the input"
        in run("report", "my scores.json", "-o", "my scores.json", code=2).stderr
    )


def test_the_grid_has_the_correlations(report, scores, fixtures):
    human = fixtures / "judgments.csv"
    page = report(scores, human=human, measures="rouge-2-r", methods="kendall")
    found = evalkit.correlate(scores, human, metrics="rouge-2-r", methods="kendall", seed=3)
    for level in ("system", "summary"):
        cells = [
            said(td).replace("−", "-") for td in page.xpath(f"//div[@data-level='{level}']//td")
        ]
        for cell, row in zip(cells, found[found["level"] == level].itertuples(), strict=True):
            assert cell.startswith(f"{row.value:.3f}")
            assert cell.endswith(f"{row.high:.2f}")
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    fit = evalkit.regress(scores, human, metric="rouge-2-r", judgment="content")
    ((_, (drawn, _)),) = data_of(page)["agreement"]["fits"]
    assert all(y == pytest.approx(fit.intercept + fit.slope * x) for x, y, *_ in drawn["band"])


@pytest.mark.parametrize("form", ["to_frame", "means"])
def test_texts_that_do_not_give_the_scores_are_refused(report, scores, texts, tmp_path, form):
    table = getattr(scores, form)().filter(regex="system|^topic$|-r$").round(3)
    table.attrs = {}  # as when it has been through a CSV file
    (tmp_path / "report.html").write_text("the old report")
    with pytest.raises(evalkit.InputError, match="do not give the scores"):
        report(table, **texts)
    assert (tmp_path / "report.html").read_text() == "the old report"
    page = report(table, **texts, stem=False)
    assert len(embedded(page)) == 6
    assert page.xpath("//table[@id='matrix']")  # the texts supply the topics that means lack


def test_a_table_at_full_precision_is_held_to_it(report, scores, texts):
    table = scores.means()[["system", "rouge-2-r"]].set_index("system") + 0.0002
    with pytest.raises(evalkit.InputError, match="it has ROUGE 2 R"):
        report(table.rename(columns={"rouge-2-r": "ROUGE 2 R"}), **texts, stem=False)


def test_another_programs_scores_are_shown_unchecked(report, scores, texts):
    table = scores.to_frame()[["system", "topic"]].assign(bertscore=np.linspace(50, 90, 30))
    with pytest.warns(evalkit.Notice, match="not checked"):
        page = report(table, **texts, **ONE)
    assert next(iter(board(page).values()))[0].startswith("86.55 ")
    with pytest.warns(evalkit.Notice, match="not checked"):
        page = report(table.groupby("system")[["bertscore"]].mean(), **texts, **ONE)
    assert said(page.get_element_by_id("selection")).startswith("The texts were not checked")


def test_a_large_campaign_embeds_a_stated_selection(report, monkeypatch, tmp_path):
    models = [f"oak elm ash {topic} " + "yew " * 200 for topic in range(400)]
    peers = {"a": ["oak elm"] * 400, "b": ["oak elm"] * 400, "c": ["ash yew"] * 400}
    peers["a"][123] = "fir box"
    peers["b"][321] = models[321]
    options = {"peers": peers, "models": models, "measures": "rouge-2-r", **ONE}
    with pytest.warns(evalkit.Notice, match="texts of 4 of 400 topics"):
        page = report(**options, max_topics=4)
    assert {"322", "124"} < set(embedded(page))
    left_out = said(page.get_element_by_id("left-out").find("p")).split(", ")
    assert sorted(left_out + embedded(page), key=int) == [str(at) for at in range(1, 401)]
    assert "4 of 400 topics" in said(page.get_element_by_id("selection"))

    monkeypatch.setattr(writing, "MOST_BYTES", most := 200_000)
    monkeypatch.setattr(selection, "MOST_SYSTEMS", 2)
    with pytest.warns(evalkit.Notice, match="The report holds the texts of"):
        page = report(**options)
    assert 0.9 * most < (tmp_path / "report.html").stat().st_size < 1.02 * most
    assert "the first 2 of 3 systems" in said(page.get_element_by_id("selection"))


def test_pyramids_that_were_scored_need_not_be_shown(report, tmp_path):
    (scus := tmp_path / "scus.txt").write_text("Owls hunt mice\n")
    texts = {"peers": ["Owls hunt mice."], "models": ["Owls hunt."]}
    scores = evalkit.score(**texts, pyramids=scus, metrics="rouge-1,autopan2")
    for given, shown in (({}, ["rouge-1"]), ({"pyramids": scus}, ["rouge-1", "AutoPan"])):
        page = report(scores, **texts, **given, measures="autopan2")
        assert views(page) == shown
    scus.write_text("Herons eat fish\n")
    with pytest.raises(evalkit.InputError, match=r"autopan2 1\.00000 .* they give 0\.0000"):
        report(scores, **texts, pyramids=scus)


def test_one_system_on_one_topic(report):
    page = report(peers=["oak elm"], models=["oak ash"], metrics="rouge-1", measures="rouge-1-f")
    assert list(board(page).values()) == [["0.5000"]]
    assert "A test takes resamples, and two systems" in said(page)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": ["oak"]}, "give --peers too"),
        ({"measure": "c"}, "no measure 'c'"),
        ({"peers": {"z": {"1": "oak"}}, "models": {"1": "oak"}}, "share no system"),
        ({"peers": {"a": {"9": "oak"}}, "models": {"9": "oak"}}, "share no topic"),
        ({"max_topics": 0}, "max-topics is 0"),
    ],
)
def test_mistakes_are_named(report, options, message):
    with pytest.raises(evalkit.InputError, match=message):
        report(pd.DataFrame({"system": ["a", "b"], "topic": "1", "x": [1.0, 2.0]}), **options)


def test_other_processes_write_the_same_page(report, scores, texts, monkeypatch, tmp_path):
    pages = []
    for worthwhile in (10**9, 1000):
        monkeypatch.setattr(explaining, "_WORTH_A_PROCESS", worthwhile)
        report(scores, **texts)
        pages.append((tmp_path / "report.html").read_bytes())
    assert pages[0] == pages[1]


def test_a_users_function_shows_as_it_describes_itself_and_is_called_once(report, llms):
    calls = []

    def padding(peer):
        """Characters beyond the first hundred."""
        calls.append(peer)
        return max(len(peer) - 100, 0) + len(calls) / 1000  # as unsteady as an LLM judge

    padding.higher_is_better = False
    page = report(**llms, metrics=[padding])
    assert len(calls) == 40
    assert list(board(page))[::3] == ["small", "chatty"]
    finding = said(page.get_element_by_id("finding"))
    assert "small" in finding.partition(".")[0]
    assert "Characters beyond the first hundred. Lower is better." in finding
    assert views(page) == ["fragments"]


def test_scores_from_older_rules_keep_the_marks_that_still_give_them(report, texts):
    scores = evalkit.score(**texts, metrics="rouge-1,rouge-l")
    table = scores.to_frame()
    table.loc[0, "rouge-l-f"] += 0.01
    with pytest.raises(evalkit.InputError, match="do not give the scores"):
        report(table, **texts)
    table.attrs["signature"] = re.sub(r"splitter:\w+", "splitter:rules1", scores.signature)
    with pytest.warns(evalkit.Notice, match="in rouge-l-f. .* splitter rules1"):
        page = report(table, **texts)
    assert data_of(page)["texts"]["differing"] == [["rouge-l-f"], [], [], [], [], []]


class Judge:
    def __init__(self, cache_name=None):
        self.cache_name, self.asked = cache_name, []

    def __call__(self, pairs):
        self.asked += pairs
        return [1 / len(self.asked)] * len(pairs)


def test_neural_findings_come_from_the_cache_unless_asked_for(report, llms, monkeypatch, tmp_path):
    monkeypatch.setenv("EVALKIT_CACHE", str(tmp_path / "full"))
    texts = llms | {"checker": (judge := Judge("judge"))}
    scores = evalkit.score(**texts, metrics="faithfulness")
    judge.asked.clear()
    assert "claims" in views(report(scores, **texts))
    assert evalkit.explain(**texts, scores=scores, topic="tram", system="small").claims

    monkeypatch.setenv("EVALKIT_CACHE", str(tmp_path / "empty"))
    with pytest.warns(evalkit.Notice, match="cache lacks findings of faithfulness"):
        assert "claims" not in views(report(scores, **texts))
    assert not judge.asked
    assert "claims" in views(report(**texts, metrics="faithfulness"))


def test_an_uncached_judge_is_asked_each_question_once(report, llms):
    assert "claims" in views(report(**llms, metrics="faithfulness", checker=(judge := Judge())))
    assert len(judge.asked) == len(set(judge.asked))


def test_a_score_file_imports_and_downloads_nothing(report, llms, monkeypatch, tmp_path):
    def fetch(name, **options):
        assert options["local_files_only"]
        raise OSError

    monkeypatch.setattr(checkpoints, "snapshot_download", fetch)
    checkpoints._on_hub.cache_clear()
    (tmp_path / "planted.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    table = evalkit.score(**llms, metrics="rouge-2").to_frame()
    more = "metrics:planted:f,bertscore:some/one,faithfulness,"
    table.attrs["signature"] = table.attrs["signature"].replace("metrics:", more) + "|checker:a/b"
    with pytest.warns(evalkit.Notice, match="cache lacks findings of faithfulness"):
        assert views(report(table, **llms)) == ["rouge-2", "fragments"]


def test_another_programs_errors_and_judgments_can_be_described(report):
    table = pd.DataFrame({"system": list("abc") * 2, "topic": [7] * 3 + [8] * 3})
    human = table.set_axis(["writer", "article"], axis=1).assign(liked=[3, 1, 2] * 2)
    fields = {"system_field": "writer", "topic_field": "article"}
    page = report(
        table.assign(errors=[1, 9, 5] * 2), human=human, lower_is_better="errors", **fields
    )
    assert list(board(page)) == list("acb")
    assert list(data_of(page)["measures"][0]["extremes"]) == ["high"]


@pytest.mark.parametrize(
    "options",
    [
        {"jackknife": True, "multi_model": "best-f", "metrics": "rouge-2,rouge-su4,rouge-l-flat"},
        {"profile": "rouge155", "max_bytes": 90, "multi_model": "best-recall"},
        {"metrics": "rouge-1,rouge-w-1.2", "stopwords": "drop"},
    ],
)
def test_texts_give_their_own_scores_under_any_settings(report, texts, options):
    campaign = evalkit.read_campaign(**texts)
    topics = list(campaign.by_topic())[:2]
    models = {one.name: dict(zip(one.authors, one.models, strict=True)) for one in topics}
    peers = {"A": {name: own["A"] for name, own in models.items()}}
    peers["x"] = {one.name: one.peers[0] for one in topics}
    page = report(evalkit.score(peers=peers, models=models, **options), peers=peers, models=models)
    assert said(page.get_element_by_id("selection")).startswith("The texts here give the table's")
