"""The report in headless Chromium. Every test also fails on a console error or a request."""

import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import evalkit
from evalkit import explain, write_report

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
ODD_NAMES = ["<b>x</b>", "</script><!--", "מערכת 1", "\"'&amp;{{ 7 }}$x$"]
ODD_TEXT = "😀 </script><img src=x> <!-- oak &lt; elm\nשלום עולם טוב"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = [*OFFLINE, "--disable-gpu", "--disable-quic", "--no-first-run"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser):
    contexts, trouble = [], []

    def visit(file, **settings):
        contexts.append(browser.new_context(**settings))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda sent: sent.url == file.as_uri() or trouble.append(sent.url))
        page.goto(file.as_uri())
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not trouble


@pytest.fixture(scope="module")
def texts(fixtures):
    return {"peers": fixtures / "peers", "models": fixtures / "models", "pyramids": "auto"}


@pytest.fixture(scope="module")
def scores(texts):
    return evalkit.score(**texts, metrics="rouge-1,rouge-2,rouge-l", stopwords="drop")


@pytest.fixture(scope="module")
def report(tmp_path_factory, fixtures, texts, scores):
    file = tmp_path_factory.mktemp("report") / "report.html"
    shown = {"measures": "rouge-1-f,rouge-2-r,rouge-2-f,rouge-1-p", "methods": "pearson,kendall"}
    write_report(scores, output=file, human=fixtures / "judgments.csv", **texts, **shown)
    return file


@pytest.fixture(scope="module")
def odd_report(tmp_path_factory):
    """Twelve topics, on which the first system is always better than the last."""
    topics = [f"</option><i>{number}" for number in range(12)]
    texts = [ODD_TEXT, ODD_TEXT[:34], "שלום oak", "fir"]
    peers = {name: dict.fromkeys(topics, text) for name, text in zip(ODD_NAMES, texts, strict=True)}
    models = {topic: {"<u>A": f"{ODD_TEXT}\n{'yew ' * len(topic)}"} for topic in topics}
    human = pd.DataFrame({"system": ODD_NAMES, "<s>liked": [4, 3, 3, 1]})
    file = tmp_path_factory.mktemp("odd") / "report.html"
    shown = {"metrics": "rouge-1", "measures": "rouge-1-r", "title": "</title><h9>"}
    write_report(output=file, peers=peers, models=models, pyramids="auto", human=human, **shown)
    return file


def order(page):
    return page.locator("#board tbody th[scope=row]").all_inner_texts()


def ranked(scores, measure):
    return list(scores.means().sort_values(measure, ascending=False)["system"])


def choose(page, **labels):
    for field, label in labels.items():
        page.select_option(f"#{field}", label=label)


def test_sorting(visit, report, scores):
    page = visit(report)
    assert order(page) == ranked(scores, "rouge-1-f")
    assert not page.get_by_role("button", name="rouge-1-p").is_visible()
    page.locator("#parts").get_by_text("Precision").click()
    assert order(page) == ranked(scores, "rouge-1-p") != ranked(scores, "rouge-1-f")
    assert page.locator("#board td.rank").all_inner_texts() == list("12345")
    page.get_by_role("button", name="rouge-1-p").click()
    assert order(page) == ranked(scores, "rouge-1-p")[::-1]
    assert page.locator("[aria-sort=ascending]").inner_text() == "rouge-1-p"
    assert "rouge-1-p" in page.locator("figure.means:visible").text_content()
    page.get_by_role("button", name="System").click()
    assert order(page) == scores.systems


def test_the_marked_words_add_up_to_the_hits(visit, report, texts, scores):
    page = visit(report)
    found = explain(**texts, topic="comet", system="extract", scores=scores)
    choose(page, topic="comet", system="extract")
    for metric, matches in found.matches.items():
        n = 2 if metric == "rouge-2" else 1
        choose(page, metric=metric)
        assert f"recall {found.scores[f'{metric}-r']:.4f}" in page.inner_text(".peer")
        for match in matches:
            choose(page, model=match.author)
            assert page.inner_text(".hits") == str(match.hits)
            for side in (".model", ".peer"):
                assert page.evaluate(UNITS_MARKED, [side, n]) == match.hits


# A run of k marked words that count holds k - n + 1 n-grams. A run may cross a line's end.
UNITS_MARKED = """([side, n]) => {
  const lines = [...document.querySelectorAll(`${side} .text p`)].map((line) =>
    [...line.childNodes].map((node) =>
      node.nodeName !== "MARK" ? "|" : node.matches(".skipped") ? " " : node.textContent).join(""));
  const runs = lines.join(" ").split("|").map((run) => run.match(/\\w+/g)?.length ?? 0);
  return runs.reduce((sum, words) => sum + Math.max(words - n + 1, 0), 0);
}"""


def test_scus_point_at_their_spans(visit, report, texts, scores):
    page = visit(report)
    found = explain(**texts, topic="bees", system="extract", scores=scores)
    choose(page, topic="bees", system="extract")
    for method, span_of in (("SoftPan", lambda s: s.span), ("AutoPan", lambda s: s.window)):
        page.get_by_text(f"SCUs by {method}").click()
        rows = page.locator(".scus tbody tr:not(.divider)")
        assert rows.locator("th").all_inner_texts() == [scu.label for scu in found.scus]
        verdicts = ["found" in cell for cell in rows.locator("td").all_inner_texts()]
        present = [scu.found if method == "SoftPan" else bool(scu.window) for scu in found.scus]
        assert verdicts == present
        at = next(at for at, scu in enumerate(found.scus) if span_of(scu))
        rows.nth(at).get_by_role("button").click()
        pointed = " ".join(page.locator(".pointed").all_inner_texts())
        assert pointed.split() == found.peer.text[slice(*span_of(found.scus[at]))].split()


def test_by_keyboard_from_a_pair_to_the_topic_where_it_differs_most(visit, report, scores):
    page = visit(report)
    page.get_by_role("button", name="rouge-2-f").focus()
    page.keyboard.press("Enter")
    systems = ranked(scores, "rouge-2-f")
    assert order(page) == systems
    page.focus("#measure")
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
    first, second = systems[2], systems[0]
    tests = evalkit.compare(scores, "rouge-2-f", baseline=second).set_index("system")
    shown = [
        float(n.replace("−", "-")) for n in re.findall(r"−?\d\.\d{4}", page.inner_text("#pair"))
    ]
    assert shown == pytest.approx(list(tests.loc[first, ["difference", "low", "high"]]), abs=6e-5)

    page.keyboard.press("Enter")
    assert page.locator(".peer h3").all_inner_texts() == [f"System {first}", f"System {second}"]
    values = dict(zip(scores.systems, scores["rouge-2-f"], strict=True))
    topics = [scores.topics[at] for at in (-abs(values[first] - values[second])).argsort()]
    assert page.locator("#topic option:checked").inner_text() == topics[0]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("#topic option:checked").inner_text() == topics[1]
    assert page.locator(".model mark.both").count()


def test_one_grid_of_correlations_at_a_time(visit, report):
    page = visit(report)
    page.locator("#agreement .switch").get_by_text("Kendall").click()
    captions = page.locator(".grid:visible caption").all_inner_texts()
    assert captions == ["Kendall correlations at the system level"]


def test_plots_and_verdicts_show_without_scripts(visit, odd_report):
    page = visit(odd_report, java_script_enabled=False)
    assert page.locator("svg:visible").count() == 2
    assert page.locator("select:visible").count() == 0
    assert page.locator("#board td.beats").all_inner_texts()[0] == "3 of 3"
    assert (
        page.locator("#differences li").first.inner_text().startswith("<b>x</b> is significantly")
    )


def test_markup_and_right_to_left_text_stay_text(visit, odd_report):
    page = visit(odd_report)
    assert page.title() == "</title><h9>"
    assert order(page) == ODD_NAMES
    for plot in page.locator("svg").all():
        assert set(plot.locator("text").all_text_contents()) > set(ODD_NAMES)
    assert page.locator("#matrix tbody tr").first.locator("td").all_inner_texts() == ["", *"▲▲▲"]
    page.locator("#matrix td.higher").first.click()
    lines = page.locator(".peer").first.locator(".text p")
    assert lines.all_inner_texts() == ODD_TEXT.split("\n")
    directions = lines.evaluate_all("all => all.map((p) => getComputedStyle(p).direction)")
    assert directions == ["ltr", "rtl"]
    assert lines.first.locator("mark").all_inner_texts()[:2] == ["script", "img"]
    assert page.inner_text(".model h3") == "Model <u>A"
    page.get_by_text("SCUs by AutoPan").click()
    assert "img src" in page.inner_text(".scus")
    assert page.locator("img, u, s, h9, option i").count() == 0


def test_a_narrow_screen_does_not_scroll_sideways(visit, report):
    page = visit(report, viewport={"width": 360, "height": 700})
    page.locator("#matrix tbody td").nth(1).click()
    for view in ("Models", "SCUs by SoftPan"):
        page.locator("#views").get_by_text(view).click()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
