"""The report in headless Chromium. Every test also fails on a console error or a request."""

import shutil
import warnings

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

import evalkit
from evalkit import explain, write_report

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 720}, "has_touch": True},
    "phone": {"viewport": {"width": 360, "height": 680}, "has_touch": True},
}
ODD_NAMES = ["<b>x</b>", "</script><!--", "מערכת 1", "\"'&amp;{{ 7 }}$x$#?="]
ODD_TEXT = "😀 </script><img src=x> <!-- oak &lt; elm\nNASA שלום עולם טוב"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = [*OFFLINE, "--disable-gpu", "--disable-quic", "--no-first-run"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module")
def tabs(browser):
    """One for each screen, since a new one costs more than most tests do."""
    return {name: browser.new_page(**screen) for name, screen in SCREENS.items()}


@pytest.fixture
def visit(tabs, request):
    page, trouble = tabs[getattr(request, "param", "desktop")], []
    listeners = {
        "console": lambda message: trouble.append(message.text),
        "pageerror": lambda error: trouble.append(error),
        "request": lambda sent: sent.url.startswith("file:") or trouble.append(sent.url),
    }

    def visit(file, address=""):
        page.goto(file.with_name("elsewhere.html").as_uri())
        page.goto(file.as_uri() + address)
        return page

    for event, listener in listeners.items():
        page.on(event, listener)
    yield visit
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert not trouble


on_both_screens = pytest.mark.parametrize("visit", SCREENS, indirect=True)


def written(folder, scores=None, **options):
    (folder / "elsewhere.html").write_text("<link rel=icon href=data:,>")
    with warnings.catch_warnings(action="ignore", category=evalkit.Notice):
        write_report(scores, output=folder / "report.html", **options)
    return folder / "report.html"


@pytest.fixture(scope="module")
def texts(llms, invented):
    metrics = ["rouge-1", "rouge-2", "rouge-l", "softpan", "autopan2", invented, "words"]
    return llms | {"pyramids": "auto", "metrics": metrics, "stopwords": "drop"}


@pytest.fixture(scope="module")
def scores(texts):
    return evalkit.score(**texts)


@pytest.fixture(scope="module")
def report(tmp_path_factory, texts, scores):
    human = scores.to_frame()[["system", "topic"]].assign(liked=np.arange(40) * 7 % 5)
    shown = {
        "human": human,
        "methods": "pearson,kendall",
        "measures": "rouge-1,rouge-2,softpan,invented,words",
    }
    return written(tmp_path_factory.mktemp("report"), scores, **texts, **shown)


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """Forty systems. The last lacks topics, and the first has means that round to even digits."""
    x = np.random.default_rng(0).random((40, 8)) / 10 + np.arange(40)[:, None] / 100
    x[:2] = [[0.03125], [0.123449996]]
    rows = [(f"run {s}", t, x[s, t]) for s in range(40) for t in range(8) if s < 39 or t < 3]
    table = pd.DataFrame(rows, columns=["system", "topic", "x"])
    return written(tmp_path_factory.mktemp("crowd"), table)


@pytest.fixture(scope="module")
def odd_report(tmp_path_factory):
    """Twelve topics, on which the first system is always better than the last."""
    topics = [f"</option><i>{number}" for number in range(12)]
    texts = [ODD_TEXT, ODD_TEXT[:34], "<t> שלום oak </t> <t> **box** </t>", "fir"]
    peers = {name: dict.fromkeys(topics, text) for name, text in zip(ODD_NAMES, texts, strict=True)}
    models = {topic: {"<u>A": f"{ODD_TEXT}\n{'yew ' * len(topic)}"} for topic in topics}
    human = pd.DataFrame({"system": ODD_NAMES, "<s>liked": [4, 3, 3, 1]})
    shown = {"metrics": "rouge-1", "measures": "rouge-1-r", "title": "</title><h9>"}
    inputs = {"peers": peers, "models": models, "pyramids": "auto", "language": "he"}
    return written(tmp_path_factory.mktemp("odd"), human=human, **inputs, **shown)


def order(page):
    return page.locator("#board tbody th[scope=row]").all_inner_texts()


def ranked(scores, measure, ascending=False):
    return list(scores.means().sort_values(measure, ascending=ascending)["system"])


def choose(page, **values):
    for name, value in values.items():
        page.locator(f"select[name={name}]").first.select_option(value)


def controls(page):
    return page.eval_on_selector_all(
        "select, :checked[name]", "all => Object.fromEntries(all.map((x) => [x.name, x.value]))"
    )


def view(page):
    return controls(page), page.inner_text("main")


def is_in_sight(element):
    """Whether all four of its corners are on the screen, with nothing over them."""
    return element.evaluate("""(element) => {
      const { left, right, top, bottom } = element.getClientRects()[0];
      return [left + 4, right - 4].every((x) => [top + 4, bottom - 4].every((y) =>
        element.contains(document.elementFromPoint(x, y))));
    }""")


def tap_in_place(element):
    element.scroll_into_view_if_needed()
    element.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
    before = element.bounding_box()
    element.tap()
    assert element.bounding_box()["y"] == pytest.approx(before["y"], abs=2)


@on_both_screens
def test_controls_and_data_agree_after_leaving_and_coming_back(visit, report, scores):
    page = visit(report)
    choose(page, measure="rouge-2-r", system="small", other="copier")
    before = view(page)
    page.goto(report.with_name("elsewhere.html").as_uri())
    page.go_back()
    assert view(page) == before
    assert order(page) == ranked(scores, "rouge-2-r") != ranked(scores, "rouge-1-f")
    assert "small minus copier" in page.inner_text("#verdict")


@on_both_screens
def test_the_address_holds_the_view(visit, report):
    page = visit(report)
    first = view(page)
    page.locator("#matrix td.worse").last.tap()
    second = view(page)
    page.locator("#apart .chip").last.tap()
    third, address = view(page), page.url
    assert first != second != third
    page.go_back()
    assert view(page) == second
    page.go_back()
    assert view(page) == first
    page.go_forward()
    assert view(page) == second
    assert view(visit(report, address[address.index("#") :])) == third
    assert is_in_sight(page.locator("#summaries h2"))
    assert view(visit(report, "#nowhere?measure=x&system=y&topic=z&point=0.99")) == first


@on_both_screens
def test_the_marks_follow_the_measure(visit, report):
    page = visit(report)
    for measure, marks, seen in (
        ("softpan", "SoftPan", ".scus"),
        ("rouge-2-p", "rouge-2", ".model .hits"),
        ("invented", "claims", ".pin"),
        ("words", "fragments", ".source mark"),
    ):
        choose(page, measure=measure)
        assert controls(page)["marks"] == marks
        kinds = (".scus", ".model .hits", ".pin", ".source mark")
        assert [kind for kind in kinds if page.locator(kind).count()] == [seen]
        assert page.evaluate("document.documentElement.scrollWidth == innerWidth")


@on_both_screens
def test_a_pair_gets_its_verdict_in_words_by_name_or_by_touch(visit, report, scores):
    page = visit(report)
    choose(page, system="small", other="large")
    row = evalkit.compare(scores, "rouge-1-f").set_index(["system", "other"]).loc["large", "small"]
    said = page.inner_text("#verdict").replace("−", "-").replace("\xa0", " ")
    assert said.startswith("small is worse than large on rouge-1-f.")
    assert f"is {-row.difference:.4f} over 10 topics" in said
    assert f"from {-row.high:.4f} to {-row.low:.4f}" in said
    assert f"p = {row.p:.4f} after Holm's correction" in said
    choose(page, measure="invented")
    cell = page.get_by_role("gridcell", name="cannot be told from").last
    cell.evaluate("(cell) => cell.scrollIntoView()")
    cell.tap()
    assert "{system} and {other} cannot be told apart".format(**controls(page)) in page.inner_text(
        "#verdict"
    )
    assert is_in_sight(page.locator("#verdict"))
    assert is_in_sight(cell)


def test_no_system_is_compared_with_itself(visit, report):
    page = visit(report, "#?system=small&other=small")
    other = controls(page)["other"]
    assert other != "small"
    assert page.locator("select[name=other] option[value=small]:enabled").count() == 0
    choose(page, system=other)
    assert controls(page)["other"] == "small"


@on_both_screens
def test_a_missed_scu_is_plainly_missed_and_the_page_stays(visit, report, texts, scores):
    found = next(
        one
        for one in (explain(**texts, topic=topic, system="copier") for topic in scores.topics)
        if len({verdict.found for verdict in one.verdicts["SoftPan"] if verdict.span}) == 2
    )
    page = visit(report, f"#summaries?topic={found.topic}&system=copier&other=&marks=SoftPan")
    rows, verdicts = page.locator(".scu"), found.verdicts["SoftPan"]
    assert rows.locator("th").all_inner_texts() == [scu.label for scu in found.scus]
    assert ["found" in t for t in rows.locator("td").all_inner_texts()] == [
        v.found for v in verdicts
    ]
    missed, there = (
        [v.found == f and bool(v.span) for v in verdicts].index(True) for f in (False, True)
    )
    tap_in_place(rows.nth(there).get_by_role("button"))
    sentence = found.peer.text[slice(*verdicts[there].span)]
    assert page.inner_text(".peer .pointed") == page.inner_text(".detail blockquote") == sentence
    tap_in_place(rows.nth(missed).get_by_role("button"))
    assert page.inner_text(".detail").startswith("Missed by copier")
    assert is_in_sight(page.locator(".detail"))
    assert page.locator(".peer .text mark").count() == 0


@on_both_screens
def test_terms_are_explained_where_they_appear(visit, report, scores):
    page = visit(report, "#?measure=softpan&part=all")
    for measure in page.locator("#board thead [data-measure] button").all_inner_texts():
        assert f"{measure}: {scores.kinds[measure].about}" in page.inner_text("#leaderboard")
    for section in ("#leaderboard", "#summaries"):
        assert "Its weight is the number of models" in page.inner_text(section)
    for section in ("#finding", "#summaries"):
        assert scores.kinds["softpan"].about in page.inner_text(section)


@on_both_screens
def test_the_grid_is_one_tab_stop_and_keeps_its_heads_in_sight(visit, crowd):
    page = visit(crowd)
    page.locator("select[name=other]").focus()
    page.keyboard.press("Tab")
    for keys in (["ArrowDown"] * 38 + ["ArrowRight"] * 36, ["ArrowUp"] * 30 + ["ArrowLeft"] * 30):
        for key in keys:
            page.keyboard.press(key)
        cell = page.locator("#matrix td:focus")
        row, column = cell.evaluate(
            "(cell) => [cell.parentElement.sectionRowIndex, cell.cellIndex]"
        )
        heads = (
            page.locator("#matrix tbody th").nth(row),
            page.locator("#matrix thead th").nth(column - 1),
        )
        assert all(map(is_in_sight, (cell, *heads)))
    page.keyboard.press("Enter")
    assert [controls(page)[key] for key in ("system", "other")] == [
        head.inner_text() for head in heads
    ]
    page.keyboard.press("Tab")
    assert page.locator("#matrix :focus").count() == 0

    page.locator("#leaderboard .scroll").evaluate("(frame) => frame.scrollIntoView()")
    page.locator("#board tr[data-system]").last.scroll_into_view_if_needed()
    assert is_in_sight(page.locator("#board th.current"))


def test_a_table_of_scus_is_one_tab_stop(visit, report):
    page = visit(report, "#summaries?marks=SoftPan")
    page.focus("#against")
    for key in ("Tab", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.url.endswith("point=1.1")
    assert page.locator(".scus :focus[aria-expanded=true]").count() == 1
    page.keyboard.press("Tab")
    assert page.locator(".scus :focus").count() == 0


def test_figures_are_rounded_once_and_counts_of_topics_are_plain(visit, crowd):
    page = visit(crowd)
    for system, shown in (("run 0", f"{0.03125:.4f}"), ("run 1", f"{0.123449996:.4f}")):
        choose(page, among=system)
        assert page.locator("#worst td:last-child").all_inner_texts() == [shown] * 8
    apart = page.locator("#board [data-group=apart] tr").last
    assert apart.locator("th, .rank, .topics").all_inner_texts() == ["", "run 39", "3 of 8"]


def test_sorting_follows_each_measures_direction(visit, report, scores):
    page = visit(report)
    assert order(page) == ranked(scores, "rouge-1-f")
    page.locator("#parts").get_by_text("Recall").click()
    assert order(page) == ranked(scores, "rouge-1-r") != ranked(scores, "rouge-1-f")
    assert page.locator("#board td.rank").all_inner_texts() == list("1234")
    page.get_by_role("button", name="rouge-1-r").click()
    assert order(page) == ranked(scores, "rouge-1-r")[::-1]
    assert page.inner_text("[aria-sort=ascending]") == "rouge-1-r"
    page.get_by_role("button", name="invented").click()
    assert order(page)[-1] == "small" == page.locator("#worst td").first.inner_text()
    page.get_by_role("button", name="words").click()
    assert page.locator("#board td.rank").all_inner_texts() == [""] * 4
    assert page.locator("#board td.current b, #matrix td").count() == 0
    assert page.inner_text("#finding .lead:visible") == "No system is ranked by words."
    assert page.inner_text("#verdict").startswith("large is lower than chatty on words.")
    page.get_by_role("button", name="System").click()
    assert order(page) == scores.systems


def test_a_win_by_verbosity_is_told(visit, report):
    page = visit(report)
    assert "large" in page.inner_text("#finding .lead:visible")
    assert "Length may explain" not in page.inner_text("#finding div:visible")
    choose(page, measure="rouge-1-r")
    assert "Length may explain the lead: chatty writes" in page.inner_text("#finding")
    dots = page.locator("#by-length circle").all()
    assert max(dots, key=lambda dot: float(dot.get_attribute("cx"))).text_content() == "chatty"


# A run of k marked words that count holds k - n + 1 n-grams. A run may cross a line's end.
UNITS_MARKED = """([side, n]) => {
  const lines = [...document.querySelectorAll(`${side} .text p`)].map((line) =>
    [...line.childNodes].map((node) =>
      node.nodeName !== "MARK" ? "|" : node.matches(".skipped") ? " " : node.textContent).join(""));
  const runs = lines.join(" ").split("|").map((run) => run.match(/\\w+/g)?.length ?? 0);
  return runs.reduce((sum, words) => sum + Math.max(words - n + 1, 0), 0);
}"""


def test_the_marked_words_add_up_to_the_hits(visit, report, texts):
    found = explain(**texts, topic="otters", system="chatty")
    page = visit(report, "#summaries?topic=otters&system=chatty&other=")
    for metric, (match,) in found.matches.items():
        page.locator("#views").get_by_text(metric).click()
        assert f"{metric}-r {found.scores[f'{metric}-r']:.4f}" in page.inner_text(".peer")
        assert page.inner_text(".hits") == str(match.hits)
        for side in (".model", ".peer"):
            assert page.evaluate(UNITS_MARKED, [side, 1 + (metric == "rouge-2")]) == match.hits


@on_both_screens
def test_fragments_and_sentences_lead_to_the_source(visit, report):
    page = visit(report, "#summaries?topic=ferry&system=small&other=&marks=fragments")
    tap_in_place(page.get_by_role("button", name="The board's chairman"))
    assert (
        page.inner_text(".source .pointed")
        == page.inner_text(".detail b")
        == "The board's chairman"
    )
    page.get_by_text("Support in the source").tap()
    assert page.locator(".peer .unsourced").all_inner_texts() == ["Peter", "Walsh"]
    tap_in_place(page.get_by_role("button", name="Not supported, 0.10"))
    assert page.inner_text(".detail blockquote").startswith("The board's chairman, Owen Hale")
    assert page.inner_text(".source .pointed") == page.inner_text(".detail blockquote")
    assert is_in_sight(page.locator(".detail p"))


def test_the_worst_summaries_and_a_search_open_their_topics(visit, report, scores):
    page = visit(report)
    worst = scores.to_frame().nsmallest(20, "rouge-1-f")
    assert page.locator("#worst tbody th").all_inner_texts() == list(worst["topic"])
    page.locator("#worst button").first.click()
    assert [controls(page)[key] for key in ("system", "topic")] == list(worst.iloc[0, :2])
    page.get_by_role("searchbox").press_sequentially("HACKERS (")
    assert page.inner_text("#found-count") == "Found in 0 texts."
    page.get_by_role("searchbox").fill("HACKERS  had")
    page.locator("#found button").click()
    assert "".join(page.locator(".peer .sought").all_inner_texts()) == "hackers had"


def test_one_grid_of_correlations_at_a_time(visit, report):
    page = visit(report)
    page.locator("#agreement .switch").get_by_text("Kendall").click()
    assert page.locator(".grid:visible caption").all_inner_texts() == [
        "Kendall's tau-b at the system level"
    ]
    assert page.locator("#fit circle").count() == 4


def test_the_finding_and_the_verdicts_show_without_scripts(browser, odd_report):
    page = browser.new_page(java_script_enabled=False)
    page.goto(odd_report.as_uri())
    assert page.locator("select:visible").count() == 0
    assert "<b>x</b>" in page.inner_text("#finding .lead")
    assert page.locator("#board td.beats").all_inner_texts()[0] == "3 of 3"
    assert page.inner_text("#differences li").startswith("<b>x</b> is significantly better")
    page.close()


@on_both_screens
def test_markup_stays_text_and_each_line_has_its_direction(visit, odd_report):
    page = visit(odd_report)
    assert page.title() == "</title><h9>"
    assert order(page) == ODD_NAMES
    assert set(page.locator("#fit title").all_text_contents()) == set(ODD_NAMES)
    choose(page, other=ODD_NAMES[2])
    first, second = (page.locator(".peer > .text").nth(at).locator("p") for at in (0, 1))
    assert first.all_inner_texts() == ODD_TEXT.split("\n")
    marked = first.evaluate_all("all => all.map((p) => [getComputedStyle(p).direction, p.lang])")
    assert marked == [["ltr", "he"], ["rtl", "he"]]
    assert second.all_inner_texts() == ["שלום oak", "**box**"]
    assert second.locator(".skipped").all_inner_texts() == ["**", "**"]
    assert page.inner_text(".model h3").startswith("Model <u>A")
    choose(page, other=ODD_NAMES[3])
    page.reload()
    assert controls(page)["other"] == ODD_NAMES[3]
    page.get_by_text("SCUs by AutoPan").click()
    assert "img src" in page.inner_text(".scus")
    assert page.locator("img, u, s, h9, option i").count() == 0


@on_both_screens
def test_axe_finds_nothing(visit, report):
    page = visit(report, "#?query=ferry")
    found = Axe().run(page).response["violations"]
    for marks in ("SoftPan", "claims", "fragments"):
        page.evaluate("(marks) => go({ marks, point: '0.0' })", marks)
        found += page.evaluate("axe.run('#summaries')")["violations"]
    assert [(one["id"], [node["html"] for node in one["nodes"]]) for one in found] == []
