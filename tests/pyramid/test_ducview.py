import contextlib
import io
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import evalkit
from evalkit import InputError, Notice, read_annotations, read_pyramids
from evalkit.readers.pyramids import ducview_models, ducview_peers, pan_name, pan_path, pyr_path
from pyramid import ducview
from pyramid.ducview import annotation_xml, parse_annotation, parse_pyramid, pyramid_xml
from pyramid.scus import PyramidError, from_labels

HEADER = "<line>-----</line><line> D0999-A.M.100.A.{}</line><line>-----</line>"
TEXT = (
    f"<text>{HEADER.format('B')}<line>Owls hunt.</line><line>Mice hide.</line>"
    f"{HEADER.format('C')}<line>Owls hunt.</line></text>"
)


def parsed(label="Owls hunt", start=31, end=40, regex=""):
    part = f'<part label="{label}" start="{start}" end="{end}"/>'
    scu = f'<scu uid="7" label="x" comment="y"><contributor label="z">{part}</contributor></scu>'
    regex = regex and f"<startDocumentRegEx>{regex}</startDocumentRegEx>"
    return parse_pyramid(etree.fromstring(f"<pyramid>{regex}{TEXT}{scu}</pyramid>"))


@pytest.mark.parametrize("regex", ["", r"-+\n D\S+\n-+\n", r"-+\n D\S+B\n-+\n", "never", "x*"])
def test_models_are_found_whatever_the_pattern(regex):
    pyramid = parsed(regex=regex)
    models = [(model.author, pyramid.text_of(model)) for model in pyramid.models]
    assert models == [("B", "Owls hunt.\nMice hide."), ("C", "Owls hunt.")]


@pytest.mark.parametrize(
    ("label", "offsets", "span"),
    [
        ("Owls hunt", (31, 40), (31, 40)),
        ("Owls hunt", (32, 41), (31, 40)),
        ("Owls hunt", (40, 31), (31, 40)),
        ("Owls hunt", (83, 92), (84, 93)),
        ("Owls hunt", (900, 909), (84, 93)),
        ("Owls hunt", (-5, -1), (31, 40)),
        ("hunt.Mice", (0, 3), (36, 46)),
        ("not there", (46, 42), (42, 46)),
    ],
)
def test_labels_are_trusted_over_offsets(label, offsets, span):
    assert parsed(label, *offsets).scus[0].contributors[0].spans == (span,)


def test_a_runaway_or_broken_pattern_is_refused(monkeypatch):
    monkeypatch.setattr(ducview, "_HEADER_SECONDS", 0.05)
    for regex in ("(", r"((.|\n|.)*)*\1\2[#%]"):
        with pytest.raises(PyramidError, match="startDocumentRegEx"):
            parsed(regex=regex)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('<scu uid="2"', '<scu uid="1"', "uid 1 is taken"),
        ('<peerscu uid="2"', '<peerscu uid="77"', "SCU 77"),
        ('start="', 'start="x', "whole number"),
        ("-----<", "<", "models cannot be counted"),
    ],
)
def test_a_broken_file_is_named(fixtures, tmp_path, old, new, message):
    text = (fixtures / "annotations/storm.lead.pan").read_text()
    path = tmp_path / "storm.lead.pan"
    path.write_text(re.sub("-{15}<", "<", text) if old.startswith("-") else text.replace(old, new))
    with pytest.raises(InputError, match=rf"storm\.lead\.pan.*{message}"):
        read_annotations(path)


def test_written_files_are_valid_and_read_back_the_same(fixtures):
    validating = etree.XMLParser(dtd_validation=True)
    for peer in read_annotations(fixtures / "annotations"):
        pyramid = peer.annotation.pyramid
        root = etree.parse(io.BytesIO(annotation_xml(peer.annotation)), validating).getroot()
        assert parse_annotation(root, parse_pyramid(root)) == peer.annotation
        root = etree.parse(io.BytesIO(pyramid_xml(pyramid)), validating).getroot()
        assert parse_pyramid(root) == pyramid


@given(st.data())
def test_any_change_gives_a_result_or_a_clear_error(fixtures, data):
    root = etree.parse(fixtures / "annotations/storm.lead.pan").getroot()
    for _ in range(data.draw(st.integers(1, 6))):
        element = data.draw(st.sampled_from(list(root.iter())[1:] or [root]))
        value = data.draw(st.text("-0123456789 a(*\n", max_size=5))
        change = data.draw(st.sampled_from(["remove", "text", *element.attrib]))
        if change == "remove" and element is not root:
            element.getparent().remove(element)
        elif change == "text":
            element.text = value
        else:
            element.set(change, value)
    with contextlib.suppress(PyramidError):
        annotation = parse_annotation(root, parse_pyramid(root))
        spans = [span for found in annotation.found.values() for one in found for span in one.spans]
        assert all(0 <= start <= end <= len(annotation.text) for start, end in spans)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("100.D0601.M.250.A.01.pan", ("1", "D0601", "100")),
        ("D0701.M.250.A.10.pan", ("10", "D0701", "")),
        ("D0703-A.M.100.A.35.pan", ("35", "D0703-A", "")),
        ("114.D324.M.250.E.B.pan", ("B", "D324", "114")),
        ("storm.01.pan", ("01", "storm", "")),
        ("kim.storm.gpt-3%2E5.pan", ("gpt-3.5", "storm", "kim")),
    ],
)
def test_annotation_names(name, expected):
    assert pan_name(name) == expected


@pytest.mark.parametrize("system", ["1", "01", "a.b", "%2E", "D0601.M.250.A.1"])
@pytest.mark.parametrize("topic", ["D0999-A", "x.y", "D0701-AGHI", "x.topic"])
def test_any_name_survives_a_file_name(tmp_path, system, topic):
    assert pan_name(pan_path(tmp_path, system, topic, parsed())) == (system, topic, "")
    pyr_path(tmp_path, topic).write_bytes(pyramid_xml(parsed()))
    assert list(read_pyramids(tmp_path)) == [topic]


def test_pyramid_names(fixtures, tmp_path):
    for name in ("D0601", "D0701-AGHI", "D0703-A-ACDJ", "D0703-B"):
        shutil.copy(fixtures / "pyramids/storm.pyr", tmp_path / f"{name}.pyr")
    assert list(read_pyramids(tmp_path)) == ["D0601", "D0701", "D0703-A", "D0703-B"]
    shutil.copy(fixtures / "pyramids/storm.pyr", tmp_path / "D0701.pyr")
    with pytest.raises(InputError, match="both for topic D0701"):
        read_pyramids(tmp_path)


def test_a_peer_annotated_twice_is_one_peer(fixtures, tmp_path):
    for annotator in "12":
        shutil.copy(
            fixtures / "annotations/storm.lead.pan", tmp_path / f"{annotator}.storm.lead.pan"
        )
    text = (fixtures / "peers/lead/storm.txt").read_text().strip()
    assert list(ducview_peers([tmp_path])) == [("lead", "storm", text)]
    assert [peer.annotator for peer in read_annotations(tmp_path)] == ["1", "2"]
    shutil.copy(fixtures / "annotations/storm.drift.pan", tmp_path / "3.storm.lead.pan")
    with pytest.raises(InputError, match="different texts"):
        list(ducview_peers([tmp_path]))


def test_pyramids_hold_the_models(fixtures):
    models = list(ducview_models([fixtures / "pyramids"]))
    assert len(models) == 18
    for author, topic, text in models:
        assert text == (fixtures / f"models/{topic}.{author}.txt").read_text().strip()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_of_scus(tmp_path, encoding):
    path = tmp_path / "scus.txt"
    path.write_bytes(
        'Owls hunt.\t Café shut.\t\t\r\n\r\n"Mice ""hide""."\t"Go" he said.'.encode(encoding)
    )
    assert read_pyramids(path) == {
        "1": from_labels(["Owls hunt.", "Café shut."]),
        "3": from_labels(['Mice "hide".', '"Go" he said.']),
    }


@pytest.mark.parametrize("author", "AB")
def test_a_missed_header_is_noticed(fixtures, tmp_path, author):
    text = (fixtures / "pyramids/storm.pyr").read_text()
    (tmp_path / "storm.pyr").write_text(re.sub(rf"-(</line>\s*<line>{author}<)", r"=\1", text))
    with pytest.warns(Notice, match="headers for 2 models"):
        read_pyramids(tmp_path)


@pytest.mark.filterwarnings("error")
def test_real_pyramids_raise_no_doubt(data):
    assert len(read_pyramids(data / "duc2006/pyramids")) == 20
    assert len(read_pyramids(data / "duc2007-update-sample/pyramids")) == 3


def test_one_model_is_written_without_a_header_pattern(tmp_path):
    pyramids = evalkit.build_pyramids(
        models={"t": {"Ann": "Owls hunt.\n---\nx\n---"}}, output=tmp_path
    )
    assert "<startDocumentRegEx" not in (tmp_path / "t.pyr").read_text()
    assert evalkit.read_pyramids(tmp_path) == pyramids


def test_offsets_are_utf16_units_and_older_files_still_open(tmp_path):
    models = {"t": "Owls 🦉🦉🦉🦉🦉🦉 fly. Ha ha. Ha ha. Ha ha. Snow fell."}
    pyramid = evalkit.build_pyramids(models=models, output=tmp_path)["t"]
    tree, units = etree.parse(tmp_path / "t.pyr"), pyramid.text.encode("utf-16-le")
    for part in tree.iter("part"):
        start, end = (2 * int(part.get(name)) for name in ("start", "end"))
        assert units[start:end].decode("utf-16-le") == part.get("label")
    assert evalkit.read_pyramids(tmp_path)["t"] == pyramid
    for part, scu in zip(tree.iter("part"), pyramid.scus, strict=True):  # as 0.1.0 counted
        part.attrib.update(
            zip(("start", "end"), map(str, scu.contributors[0].spans[0]), strict=True)
        )
    tree.write(tmp_path / "t.pyr")
    assert evalkit.read_pyramids(tmp_path)["t"] == pyramid
