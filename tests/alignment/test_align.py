import csv
import shutil

import pytest

from benchmarks.quality.alignment import agreement, ottawa, pairs
from evalkit.alignment.aligning import align
from evalkit.alignment.links import Summary, link
from evalkit.errors import InputError, Notice
from evalkit.formats.scu import Collection, ScuMark, SourceSentence, read_scu
from evalkit.text.analysis import Analysis
from pyramid.scus import Annotation, Contributor, from_labels

OWLS, MICE = "Barn owls hunt voles at night.", "Field mice hide under hedges by day."


@pytest.fixture(scope="module")
def duc(fixtures):
    return fixtures / "duc"


@pytest.fixture
def marked(run, duc, tmp_path):
    run("align", "--docs", duc / "docs", "--peers", duc / "annotations", "-o", tmp_path / "scu")
    return tmp_path / "scu"


def test_texts_in_memory():
    peers = {"a": {"t": f"{MICE} Herons wade in the river."}, "b": {"t": f"<t>{OWLS}</t>"}}
    frame = align(docs={"t": {"news": f"{OWLS} {MICE}"}}, peers=peers).to_frame()
    assert frame[["system", "sentence", "line"]].fillna(0).to_numpy().tolist() == [
        ["a", 1, 2],
        ["a", 2, 0],
        ["b", 1, 1],
    ]
    assert frame.loc[0, ["document", "score", "source"]].tolist() == ["news", 1, MICE]


def test_each_scu_of_a_joined_sentence_goes_to_the_source_that_has_its_words():
    text = f"{OWLS[:-1]}, and {MICE}"
    found = {1: (Contributor.at(text, [(0, 14)]),), 2: (Contributor.at(text, [(35, 50)]),)}
    peer = Summary("a", text, Annotation(from_labels(["owls", "mice"]), text, found))
    sources = SourceSentence(OWLS, document="d"), SourceSentence(MICE, document="d", line=2)
    [joined] = link(Collection("t", sources), [peer], 0.7, Analysis())
    assert {each.text: [scu.label for scu in each.scus] for each in joined.sources} == {
        OWLS: ["owls"],
        MICE: ["mice"],
    }


def test_scu_files_carry_peers_and_scus(marked):
    assert sorted(path.name for path in marked.iterdir()) == ["D9901.scu", "D9902.scu"]
    used = [each for each in read_scu(marked / "D9902.scu").sentences if each.peers]
    assert [(each.peers, [scu.uid for scu in each.scus]) for each in used] == [
        (("2",), []),
        (("2",), [2]),
        (("1",), [1, 4]),
        (("2",), []),
        (("1",), [3]),
    ]
    assert used[2].scus[1] == ScuMark(4, "Pear prices have doubled", 1)


def test_scu_files_serve_as_documents_and_lose_their_old_marks(marked):
    peers = {"new": {"D9902": "Drivers were told to use their lights."}}
    sentences = align(docs=marked, peers=peers).marked()["D9902"].sentences
    assert [(each.peers, each.scus) for each in sentences if each.peers] == [(("new",), ())]


def test_the_first_annotator_counts(duc, tmp_path):
    shutil.copy(duc / "annotations/D9902.M.250.B.1.pan", tmp_path / "9.D9902.M.250.B.1.pan")
    shutil.copy(duc / "annotations/D9902.M.250.B.2.pan", tmp_path / "10.D9902.M.250.B.1.pan")
    links = align(docs=duc / "docs", peers=tmp_path).links
    assert [scu.uid for each in links for scu in each.sources[0].scus] == [1, 4, 3]


def test_evaluation(run, duc, marked):
    # Eight sentences hold an SCU. System 2 chose five sentences, two of them among those.
    arguments = ("--docs", marked, "--peers", duc / "annotations", "--evaluate", "--format", "csv")
    rows = list(csv.reader(run("align", *arguments).stdout.splitlines()))
    assert rows[2][:6] == ["2", "2", "5", "8", "2", "1"]
    assert list(map(float, rows[2][6:])) == pytest.approx([2 / 5, 2 / 8, 4 / 13])


def test_an_empty_peer_costs_recall(marked):
    peers = {"a": {"D9901": "", "D9902": "The farm ministry ordered growers on Wednesday to burn"}}
    row = align(docs=marked, peers=peers).evaluate().iloc[0]
    assert (row["topics"], row["precision"], row["recall"]) == (2, 1, 1 / 8)


def test_models_and_update_sets(run, duc, tmp_path):
    run("align", "--docs", duc, "--models", duc / "models", "-o", tmp_path / "links.csv")
    rows = list(csv.DictReader((tmp_path / "links.csv").read_text().splitlines()))
    assert {row["system"] for row in rows} == {"A", "B"}
    later = {row["document"] for row in rows if row["topic"] == "D9903-B"}
    assert "WIR20320315.0021" in later and not any(name.startswith("WIR2031") for name in later)


def test_topics_without_documents_are_named():
    with pytest.warns(Notice, match="1 topic, u"):
        assert list(align(docs={"t": OWLS}, peers={"a": {"t": OWLS, "u": OWLS}}).sources) == ["t"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"docs": {"u": OWLS}}, r"topics \(t\) are not the documents' \(u\)"),
        ({"docs": {"t": [None]}}, "document 1 of topic t is None"),
        ({"docs": [OWLS]}, "docs is a path"),
        ({"peers": None}, "nothing to align"),
        ({"threshold": 70}, "share above 0"),
        ({"threshold": float("nan")}, "share above 0"),
        ({"models": {"t": {"a": MICE}}}, "a peer and a different model"),
    ],
)
def test_mistakes(changes, message):
    with pytest.raises(InputError, match=message):
        align(**{"docs": {"t": OWLS}, "peers": {"a": {"t": OWLS}}, **changes})


def test_nothing_is_written_over_an_input_or_outside_the_folder(run, duc, marked, tmp_path):
    before = (marked / "D9901.scu").read_bytes()
    result = run("align", "--docs", marked, "--models", duc / "models", "-o", marked, code=2)
    assert "part of the input" in result.output and (marked / "D9901.scu").read_bytes() == before
    with pytest.raises(InputError, match="cannot be a file name"):
        align(docs={"../x": OWLS}, peers={"a": {"../x": OWLS}}).write_scu(tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["scu"]


def test_evaluation_needs_marks(run, duc):
    result = run("align", "--docs", duc, "--models", duc / "models", "--evaluate", code=2)
    assert "nothing to evaluate" in result.output


def test_agreement_with_the_ottawa_corpus(data):
    duc = data / "duc2006"
    found = pairs(align(docs=duc / "scu-marked", peers=duc / "annotations").marked())
    by_peer, by_scu = (agreement(*sides)[2] for sides in zip(found, ottawa(), strict=True))
    assert by_peer >= 0.96 and by_scu >= 0.92


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("docs.txt", "Rain fell. {}\n{} Snow fell.\n"),
        ("docs.csv", "topic,text\n2,{1} Snow fell.\n1,Rain fell. {0}\n"),
        ("docs.jsonl", '{{"text": "Rain fell. {}"}}\n{{"text": "{} Snow fell."}}\n'),
    ],
)
def test_a_file_of_documents(tmp_path, name, content):
    sentences = ["Barn owls hunt voles at dusk.", "Grey herons wait by the weir."]
    (tmp_path / name).write_text(content.format(*sentences))
    links = align(docs=tmp_path / name, peers=sentences).links
    assert [(one.topic, one.sources[0].line) for one in links] == [("1", 2), ("2", 1)]
    if name == "docs.txt":
        (link,) = align(docs=tmp_path / name, peers=sentences[1:]).links
        assert link.sources[0].line == 3


def test_summaries_and_documents_in_one_table(tmp_path):
    (table := tmp_path / "t.csv").write_text(f'topic,summary,doc\nt,"{MICE}","{OWLS} {MICE}"\n')
    for side in ("peers", "models"):
        found = align(docs=table, **{side: table}, text_field="summary,doc")
        assert found.to_frame().line.tolist() == [2]
        with pytest.raises(InputError, match="--text-field summary,document"):
            align(docs=table, **{side: table}, text_field="summary")
