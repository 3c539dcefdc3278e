"""Every layout, and files as people really save them."""

import contextlib
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit import InputError, Notice, texts
from evalkit.formats import files
from evalkit.formats.records import read_records
from evalkit.readers.campaigns import read_campaign


@pytest.fixture
def read(write):
    """Write some files, and read them as {topic: ({system: text}, [(author, text)])}."""

    def read(contents, peers="p", models="m", **options):
        write(contents)
        return {
            topic.name: (
                dict(zip(topic.systems, topic.peers, strict=True)),
                list(zip(topic.authors, topic.models, strict=True)),
            )
            for topic in read_campaign(peers=peers, models=models, **options).by_topic()
        }

    return read


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_duc_names(read):
    found = read(
        {"p/D0703-A.M.100.A.01": "x", "p/D0703-A.M.100.A.B": "y", "m/D0703-A.M.100.A.B": "y"}
    )
    assert found == {"D0703-A": ({"1": "x", "B": "y"}, [("B", "y")])}


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        ({"m/v1.2.txt": "y"}, [("", "y")]),
        ({"m/v1.2.A.txt": "y", "m/v1.2.B.txt": "z"}, [("A", "y"), ("B", "z")]),
        ({"m/A/v1.2.txt": "y", "m/B/v1.2.txt": "z"}, [("A", "y"), ("B", "z")]),
    ],
)
def test_a_folder_for_each_system_or_one_system(read, models, expected):
    peers = {"p/one/v1.2.txt": "w", "p/two/v1.2.TXT": "x"}
    assert read(peers | models) == {"v1.2": ({"one": "w", "two": "x"}, expected)}
    assert read({}, "p/one") == {"v1.2": ({"one": "w"}, expected)}


def test_systems_folders_beside_duc_names(read, tmp_path):
    expected = {"D0601": ({"1": "x", "ours": "y"}, [("", "z")])}
    contents = {"p/D0601.M.250.A.1": "x", "out/ours/D0601.txt": "y", "m/D0601.txt": "z"}
    assert read(contents, [tmp_path / "p", tmp_path / "out"]) == expected
    assert read({}, [tmp_path / "p", tmp_path / "out/ours"]) == expected
    assert read({"p/ours/D0601.txt": "y"}) == expected


def test_pyrouge_names(read):
    both = {"p/001_candidate.txt": "x", "p/001_reference.txt": "y"}
    assert read(both, "p", "p") == {"001": ({"p": "x"}, [("", "y")])}
    apart = {"d/001_decoded.txt": "x", "r/001_reference.txt": "y"}
    assert read(apart, "d", "r") == {"001": ({"d": "x"}, [("", "y")])}
    assert read({"x/0.dec": "x", "x/0.ref": "y"}, "x", "x") == {"0": ({"x": "x"}, [("", "y")])}
    dotted = {"s/text.001.txt": "x", "g/text.A.001.txt": "y"}
    assert read(dotted, "s", "g") == {"text.001": ({"s": "x"}, [("A", "y")])}


def test_a_summary_a_line(read, tmp_path):
    contents = {"p/a.out": "u\n\nv\u2028w\fx\n", "p/b.out": "r\r\ns\r\nt", "m/x.txt": "1\n2\n3\n"}
    found = read(contents | {"m/y.txt": "4\n5\n6\n"})
    assert found["2"] == ({"a": "", "b": "s"}, [("x", "2"), ("y", "5")])
    assert found["3"][0] == {"a": "v\u2028w\fx", "b": "t"}
    assert read({}, "p", [tmp_path / "m/x.txt", tmp_path / "m/y.txt"]) == found
    assert read({}, "p/a.out", "m/x.txt")["1"] == ({"a": "u"}, [("", "1")])
    assert read({}, "p", ["k", "l", "m"])["1"] == ({"a": "u", "b": "r"}, [("", "k")])


def test_blank_lines_at_the_end_count_only_where_the_other_side_has_text(read):
    found = read({"p/a": "u\n\n\n \n", "p/b": "v\nw\n\n", "m/x": "y\nz\n\n\n\n"})
    assert [peers for peers, _ in found.values()] == [{"a": "u", "b": "v"}, {"a": "", "b": "w"}]
    assert list(read({}, "p/a", "m/x")) == list(read({}, "p/a", {1: "y", 2: "z"})) == ["1", "2"]


def test_files_with_one_name_do_not_make_a_system_an_author(read):
    assert read({"p/test.txt": "x\n", "m/test.txt": "x\n"}, "p/test.txt", "m/test.txt") == {
        "1": ({"test": "x"}, [("", "x")])
    }


def test_two_files_as_two_whole_summaries(read):
    found = read({"a.txt": "u\nv", "b.txt": "w"}, "a.txt", "b.txt", layout="single")
    assert found == {"1": ({"a": "u\nv"}, [("", "w")])}


@pytest.mark.parametrize(
    "peers",
    [
        {"p.jsonl": '{"topic": 1e3, "system": "NA", "text": "a, b"}\n\n'},
        {"p.json": '[\n{"Topic": "1e3", "system": "NA", "text": "a, b"}]'},
        {"p.csv": 'topic,system,text\n1e3,NA,"a, b"\n'},
        {"p.csv": "My run\n\nSystem;Topic;Text;\r\n;;;\r\nNA;1e3;a, b;\r\n"},
        {"p.tsv": "topic\tsystem\ttext\n1e3 \tNA\ta, b".encode("utf-16")},
    ],
)
def test_records(read, peers):
    models = {"m.jsonl": jsonl({"topic": "1e3", "text": ["x x", "y y"]})}
    assert read(peers | models, *peers, *models) == {
        "1e3": ({"NA": "a, b"}, [("", "x x"), ("", "y y")])
    }


def test_a_tsv_without_quoting_keeps_its_quotes(read):
    table = 'topic\ttext\n1\t"Run," she said.\n2\tHe said "no".\n'
    found = read({"p.tsv": table}, "p.tsv", ["x", "y"])
    assert [peers["p"] for peers, _ in found.values()] == ['"Run," she said.', 'He said "no".']


def test_one_file_with_both_sides(read):
    rows = [{"id": "t", "system": name, "out": name, "gold": "a"} for name in "ab"]
    found = read(
        {"x.jsonl": jsonl(*rows)}, "x.jsonl", "x.jsonl", topic_field="id", text_field="out,gold"
    )
    assert found == {"t": ({"a": "a", "b": "b"}, [("", "a")])}


def test_one_file_under_two_spellings_is_one_file(read, tmp_path):
    rows = jsonl({"topic": "t", "system": "a", "out": "x", "gold": "x"})
    found = read({"x.jsonl": rows}, "x.jsonl", tmp_path / "x.jsonl", text_field="out,gold")
    assert found == {"t": ({"a": "x"}, [("", "x")])}


def test_a_file_of_lines_in_each_systems_folder(read):
    contents = dict.fromkeys(["p/bart/test.txt", "p/gpt/test.txt", "m/test.txt"], "a\n" * 50)
    with pytest.raises(InputError, match="two ways"):
        read(contents)
    assert read({}, layout="lines")["50"] == ({"bart": "a", "gpt": "a"}, [("", "a")])


def test_two_long_texts_with_as_many_lines_are_one_topic(read):
    with pytest.warns(Notice, match="one summary of 50 lines"):
        assert list(read(dict.fromkeys(["p/s/novel.txt", "m/novel.txt"], "a\n" * 50))) == ["novel"]


def test_lists_of_files_named_alike_are_topics(read, tmp_path):
    read({"p/a.txt": "u", "p/b.txt": "v", "m/a.txt": "w", "m/b.txt": "x"})
    found = read({}, *(sorted((tmp_path / side).iterdir()) for side in "pm"))
    assert found == {"a": ({"p": "u"}, [("", "w")]), "b": ({"p": "v"}, [("", "x")])}


def test_systems_keep_their_names(read, tmp_path):
    found = read({"p/gpt-3.5-turbo": "u", "p/llama-3.1.txt": "v", "m": "w"})
    assert list(found["1"][0]) == ["gpt-3.5-turbo", "llama-3.1"]
    runs = {"a/out/license.txt": "u", "b/out/license.txt": "v", "g/license.txt": "w"}
    found = read(runs, [tmp_path / "a/out", tmp_path / "b/out"], "g")
    assert found["license"][0] == {"a": "u", "b": "v"}


def test_blocks_of_one_file_have_one_encoding(read, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 2)
    with pytest.raises(InputError, match="some bytes that are not"):
        read({"p": "café\n".encode() + "café\n".encode("windows-1252"), "m": "a\nb"})


def test_ids_stay_text_in_natural_order(read):
    rows = jsonl(*({"topic": topic, "text": "x"} for topic in ["10", "1", "01", "2", "b"]))
    assert list(read({"p.jsonl": rows, "m.jsonl": rows}, "p.jsonl", "m.jsonl")) == [
        "01",
        "1",
        "2",
        "10",
        "b",
    ]


def test_clutter_is_skipped(read):
    clutter = dict.fromkeys(
        ["p/.DS_Store", "p/s/._t.txt", "p/s/Thumbs.db", "m/t.txt~", "p/README.md"], b"\0"
    )
    assert read({"p/s/t.txt": "x", "m/t.txt": "y"} | clutter) == {"t": ({"s": "x"}, [("", "y")])}


def test_topics_without_peers_give_a_notice(read):
    with pytest.warns(Notice, match="1 topic with models: u"):
        assert list(read({"p/t.txt": "x", "m/t.txt": "y", "m/u.txt": "z"})) == ["t"]


def test_two_readings_are_named_and_layout_chooses(read):
    contents = dict.fromkeys(["p/doc1.txt", "p/doc2.txt", "m/ref1.txt", "m/ref2.txt"], "a\nb\n")
    with pytest.raises(InputError, match=r"--layout single.*--layout lines"):
        read(contents)
    assert read({}, layout="lines")["2"] == (
        {"doc1": "b", "doc2": "b"},
        [("ref1", "b"), ("ref2", "b")],
    )
    with pytest.raises(InputError, match="two ways"):
        read(dict.fromkeys(["out/test.txt", "gold/test.txt"], "a\n" * 50), "out", "gold")


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"p": "a\nb\n", "m": "a\n"}, "p has 2 lines but m has 1"),
        ({"p/a": "a\nb\n", "p/b": "a\n", "m": "a\nb\n"}, "p/a has 2 lines but p/b has 1"),
        ({"p/a": "a\nb\n", "m/b": "a\n"}, "neither layout"),
        ({"p/s/strom.txt": "a", "m/storm.txt": "a"}, r"strom \(nearest: storm\)"),
        ({"p/s/t.txt": "a", "p/notes.txt": "a", "m/t.txt": "a"}, "both folders"),
        ({"p/D0601.M.250.A.1": "a", "p/x.txt": "a", "m": "a"}, "two kinds"),
        ({"p/D0601.M.250.A.1": "a", "p/D0601.M.250.A.01": "a", "m": "a"}, "two peers by 1"),
        ({"p/s/deeper/t.txt": "a", "m/t.txt": "a"}, "holds the folder deeper"),
        ({"p": "a".encode("utf-16-le"), "m": "a"}, "save it as UTF-8"),
        ({"p": b"PK\3\4\x81\x8d", "m": "a"}, "save it as UTF-8"),
        ({"p": "très tôt\n".encode() + b"cut \xe2\x80", "m": "a\nb"}, "some bytes that are not"),
        ({"p": '{"text": "a"}', "m": "a"}, "starts like JSON"),
        ({"p/s/t.html": "<p>a", "m/t.html": "<p>a"}, "starts like markup"),
        ({"p": "a\nb", "m/test.source": "a\nb", "m/test.tgt": "a\nb"}, "two kinds"),
        (dict.fromkeys(["p/a_x", "p/b_x", "m/a_y", "m/b_y"], "a\nb"), "two ways"),
        ({"p": "", "m": ""}, "holds no summaries"),
        ({"m": "a"}, "no file or folder"),
        ({"p/s.csv": "topic,text\n1,a\n1,b\n", "m": "a"}, "s.csv, line 2 and .*s.csv, line 3"),
        ({"p/s.csv": "topic,text\n1,a, b\n", "m": "a"}, "line 2: 3 cells"),
        ({"p/s.csv": 'topic,text\n1,"a\n2,b\n', "m": "a"}, "line 2"),
        ({"p/s.tsv": 'topic\ttext\n1\t"a\n2\tb"\n', "m": "a"}, "takes in the rows"),
        ({"p/s.csv": "id,summary\n1,a\n", "m": "a"}, "--text-field"),
        ({"p/s.jsonl": jsonl({"topic": 1, "text": None}), "m": "a"}, "line 1: text is None"),
        ({"p/s.jsonl": jsonl({"topic": 1, "text": 5}), "m": "a"}, "line 1: text holds a number"),
        ({"p/s.jsonl": '{"topic": 1, "text": "a"}\n{"top', "m": "a"}, "line 2, column 2"),
    ],
)
def test_refusals(read, contents, message):
    with pytest.raises(InputError, match=message):
        read(contents)


def test_large_files_stream_through_a_temporary_file(read, monkeypatch):
    rows = [
        {"topic": at % 100 + 1, "system": at // 100, "text": f"é\ud83d{at}"} for at in range(3000)
    ]
    contents = {"p.jsonl": jsonl(*rows), "m.txt": "".join(f"ü{at}\r\n" for at in range(100))}
    held = read(contents, *contents)
    monkeypatch.setattr(texts, "_IN_MEMORY", 10)
    monkeypatch.setattr(files, "_BLOCK", 7)
    assert read({}, *contents) == held


@given(
    st.text('topic,;\t"\n\r{}[]:1e\\ x', max_size=40) | st.binary(max_size=20),
    st.sampled_from(["", "topic,x\n", '{"topic":']),
)
def test_any_file_gives_records_or_a_clear_error(tmp_path_factory, content, start):
    path = tmp_path_factory.getbasetemp() / "any"
    path.write_bytes(start.encode() + (content if isinstance(content, bytes) else content.encode()))
    with contextlib.suppress(InputError):
        assert all("topic" in record for _, record in read_records(path, ["topic"]).rows)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
def test_a_full_temporary_folder_is_named(read, monkeypatch):
    monkeypatch.setattr(texts, "_IN_MEMORY", 1)
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: Path("/dev/full").open("wb"))  # noqa: SIM115
    with pytest.raises(InputError, match=r"temporary folder .*No space.*TMPDIR"):
        read({"p": "Owls hunt.", "m": "Mice hide."})


def test_blank_lines_at_the_end_of_lone_peers_count_only_where_they_have_a_pyramid(write):
    write({"p": "u\nv\n\n\n\n", "scus": "A b.\tC d.\n\nE f.\n"})
    assert read_campaign(peers="p").topics == ["1", "2"]
    with pytest.warns(Notice, match="2 of 3 topics"):
        assert read_campaign(peers="p", pyramids="scus").topics == ["1", "2", "3"]
