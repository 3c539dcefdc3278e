import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from evalkit.errors import InputError
from evalkit.formats.scu import (
    Collection,
    ScuMark,
    SourceSentence,
    find_scu_files,
    read_scu,
    write_scu,
)

MARKED = """<?xml version="1.0"?><collection name="x"><document name=" a ">
<line>Owls  hunt &amp; sleep.<annotation scu-count="7" sum-count="2" sums="01, 10,A">
<scu uid="4" label="Owls hunt" weight="3"/></annotation></line><line/></document></collection>"""


def test_reading(tmp_path):
    (tmp_path / "D0703A-B.scu").write_text(MARKED)
    first = SourceSentence(
        "Owls hunt & sleep.", ("1", "10", "A"), (ScuMark(4, "Owls hunt", 3),), "a"
    )
    expected = Collection("D0703-B", (first, SourceSentence("", document="a", line=2)))
    assert read_scu(tmp_path / "D0703A-B.scu") == expected


def test_written_files_are_valid_and_keep_text_as_text(tmp_path):
    marks = (ScuMark(1, '<b>"x"</b> & y', 2),)
    sentence = SourceSentence("</line> très ]]> &amp;", ("=1+1", "a,b", "<c>"), marks, "<d>")
    collection = Collection("t", (sentence, SourceSentence("Plain.", document="<d>")))
    write_scu(collection, tmp_path / "t.scu")
    assert read_scu(tmp_path / "t.scu") == collection
    tree = etree.parse(tmp_path / "t.scu", etree.XMLParser(dtd_validation=True))
    assert [tree.find(".//annotation").get(key) for key in ("scu-count", "sum-count")] == ["1", "3"]


def test_characters_that_xml_cannot_hold_become_spaces(tmp_path):
    write_scu(Collection("t", (SourceSentence("a\x02b"),)), tmp_path / "t")
    assert read_scu(tmp_path / "t").sentences == (SourceSentence("a b"),)


def test_the_first_marking_of_a_topic_is_taken(tmp_path):
    for name in ("D0631d2.scu", "D0631d.scu", "D0701.SCU", "notes.txt"):
        (tmp_path / name).touch()
    found = {topic: path.name for topic, path in find_scu_files(tmp_path).items()}
    assert found == {"D0631": "D0631d.scu", "D0701": "D0701.SCU"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<pyramid/>", "not a .scu file"),
        (MARKED.replace('"3"', '"heavy"'), "line 3: an <scu> needs whole numbers"),
        (MARKED[:-20], "not well-formed"),
    ],
)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "t.scu").write_text(text)
    with pytest.raises(InputError, match=message):
        read_scu(tmp_path / "t.scu")


@given(st.integers(0, len(MARKED)), st.integers(0, 12), st.text(max_size=4))
def test_any_damage_gives_a_result_or_a_clear_error(tmp_path_factory, at, cut, text):
    path = tmp_path_factory.getbasetemp() / "any.scu"
    path.write_bytes((MARKED[:at] + text + MARKED[at + cut :]).encode())
    try:
        assert read_scu(path).topic == "any"
    except InputError as error:
        assert "any.scu" in str(error)
