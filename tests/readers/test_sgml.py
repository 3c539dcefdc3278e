from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalkit.document import Document
from evalkit.errors import InputError
from evalkit.formats.newswire import story
from evalkit.formats.sgml import TopicStatement, parse_articles, read_topics, topic_id
from evalkit.readers.documents import find_document_sets, read_articles, unwrap

TWO = ("Owls hunt at night.", "Mice hide by day.")


@pytest.mark.parametrize(
    ("text", "name", "published"),
    [
        (  # AQUAINT, with the day and month swapped in its date field
            "<DOC><DOCNO> APW19980302.0001 </DOCNO><DATE_TIME> 1998-02-03 </DATE_TIME>"
            "<HEADER>w1 &Cx1f;</HEADER><BODY><HEADLINE>Owls</HEADLINE> By A. WRITER\n<TEXT>\n"
            "<P>\n  Owls hunt\n  at night. &QL;\n<ANNOTATION>(MORE)</ANNOTATION>\n"
            "<P>\nMice hide by day.\n</P></TEXT></BODY><TRAILER>x</TRAILER></DOC>",
            "APW19980302.0001",
            date(1998, 3, 2),
        ),
        (  # AQUAINT-2
            '<DOC id="AFP_ENG_20050105.0001" type="story"><DATELINE>OSLO</DATELINE><TEXT>'
            "<P>Owls hunt at night.</P><P>Mice hide by day.</P></TEXT></DOC>",
            "AFP_ENG_20050105.0001",
            date(2005, 1, 5),
        ),
        (  # TREC's Associated Press
            "<DOC><DOCNO> AP880911-0001 </DOCNO><HEAD>Owls</HEAD><HEAD>Mice</HEAD>\n"
            "<TEXT>\n   Owls hunt\nat night.\n   Mice hide by day.\n</TEXT></DOC>",
            "AP880911-0001",
            date(1988, 9, 11),
        ),
        (  # the Wall Street Journal keeps its lead apart
            "<DOC><DOCNO>WSJ910304-0002</DOCNO><HL>Owls</HL><LP>Owls hunt at night.</LP>"
            "<TEXT>Mice hide by day.</TEXT></DOC>",
            "WSJ910304-0002",
            date(1991, 3, 4),
        ),
        (
            "<DOC><DOCNO>LA010289-0001</DOCNO><HEADLINE><P>Owls</P></HEADLINE><TEXT><P>Owls hunt "
            "at night.</P><TABLE><TABLECELL>1</TABLECELL></TABLE><P>Mice hide by day.</P></TEXT>"
            "<GRAPHIC><P>Photo</P></GRAPHIC></DOC>",
            "LA010289-0001",
            date(1989, 1, 2),
        ),
        (
            "<doc><docno>FT923-1</docno><date>920902\n</date><text>Owls <b>hunt</b> at night."
            "\n\nMice hide <!-- note -->by day.</text></doc>",
            "FT923-1",
            date(1992, 9, 2),
        ),
        (
            "<DOC><DOCNO>FBIS3-1</DOCNO><DATE1> 7 March 1994 </DATE1><TEXT><F P=105> English </F>"
            "\n  Owls hunt at night.\n  Mice hide by day.</TEXT></DOC>",
            "FBIS3-1",
            date(1994, 3, 7),
        ),
        (  # the San Jose Mercury News
            "<DOC><DOCNO>SJMN91-1</DOCNO><LEADPARA>Owls hunt at night.;    Mice hide by day."
            "</LEADPARA><PUBDATE> 910102 </PUBDATE></DOC>",
            "SJMN91-1",
            date(1991, 1, 2),
        ),
        ("<DOC><TEXT>Owls hunt at night.\n\nMice hide by day.", "file", None),
    ],
)
def test_each_collection_gives_the_story_alone(text, name, published):
    assert parse_articles(text, "some/file") == [Document(TWO, name, published)]


def test_entities_quotes_and_bare_signs():
    text = "<DOC><TEXT>``R&D at Tarn &AMP; Holt'' _ x<y, 3 < 4 &UR; caf&eacute; a_b</TEXT></DOC>"
    expected = '"R&D at Tarn & Holt" -- x<y, 3 < 4 café a_b'
    assert parse_articles(text, "f")[0].paragraphs == (expected,)


def test_a_file_may_hold_many_documents_and_many_open_paragraphs():
    text = "<DOC><DOCNO>a</DOCNO><BODY><TEXT>" + "<P>Owls hunt." * 600 + "</TEXT></BODY></DOC>\n"
    assert [len(each.paragraphs) for each in parse_articles(text * 3, "f")] == [600] * 3


def test_text_past_the_parsers_depth_is_not_lost_in_silence():
    with pytest.raises(InputError, match="close the open tags"):
        parse_articles("<DOC><TEXT>" + "<S>Owls hunt. " * 3000, "f")


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "other").write_text("elsewhere")
    text = (
        f'<!DOCTYPE DOC [<!ENTITY far SYSTEM "{tmp_path / "other"}"><!ENTITY near "inside">]>'
        "<DOC><TEXT>Owls &far; &near; hunt.</TEXT></DOC>"
    )
    assert parse_articles(text, "f")[0].paragraphs == ("Owls hunt.",)


def test_a_document_without_text_is_named():
    with pytest.raises(InputError, match="f: document a has no <TEXT>"):
        parse_articles("<DOC><DOCNO>a</DOCNO>Owls hunt.</DOC>", "f")


@pytest.mark.parametrize(
    "text",
    [
        "<topic><num> D0901A </num><title> Owls </title>\n<narr>\nWhy\nhunt?\n</narr></topic>",
        "<topic><num>d0901a</num><title>Owls</title><narr>Why hunt?</narr>"
        "<granularity>general</granularity><docs-A>\nAP1\n</docs-A></topic>",
        '<?xml version="1.0"?><TACtaskdata><topic id = "D0901A"><title>Owls</title><narrative>'
        'Why hunt?</narrative><docsetA id="D0901A-A"><doc id="x"/></docsetA></topic></TACtaskdata>',
        "<top>\n<num> Number: D0901\n<title> Owls\n<narr> Narrative:\nWhy hunt?\n</top>",
    ],
)
def test_topic_files_of_each_year(tmp_path, text):
    (tmp_path / "t").write_text(text)
    assert read_topics(tmp_path / "t") == [TopicStatement("D0901", "Owls", "Why hunt?")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no <topic>"),
        ("<topic><title>a</title></topic>", "topic 1 has no id"),
        ("<topic><num>1</num></topic>", "has no query"),
        ("<top><num>1<title>a</top><top><num>1<title>b</top>", "twice"),
    ],
)
def test_bad_topic_files(tmp_path, text, message):
    (tmp_path / "t").write_text(text)
    with pytest.raises(InputError, match=message):
        read_topics(tmp_path / "t")


def test_topic_ids():
    names = ["D0601A", "D0703A-B", "D0703-B", "d301i", "D0631d2", "d30001t", "dogs", "01"]
    expected = ["D0601", "D0703-B", "D0703-B", "D301", "D0631", "D30001", "dogs", "01"]
    assert list(map(topic_id, names)) == expected


PIECES = "<DOC> </DOC> <TEXT> </TEXT> <P> <topic> <num> <title> <!-- <? < > & &#0; &x; é \n \x01 a"


@given(st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=3)).map("".join))
def test_any_markup_gives_a_result_or_a_clear_error(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.sgml"
    path.write_bytes(text.encode())
    for read in (lambda: parse_articles(text, path), lambda: read_topics(path)):
        try:
            assert read()
        except InputError as error:
            assert "any.sgml" in str(error)


@pytest.mark.parametrize(
    "dateline",
    [
        "OSLO (AP) -- ",
        "ELK RIVER, Minn. (AP) - ",
        "XINING (Qinghai), March 5 (Xinhua)-- ",
        "Port Averil, May 2 (Reuters) - ",
        "ST. CLOUD, Minn. -- ",
        "OWLS-NIGHT -- ELK RIVER -- ",
        "(UNDATED) -- ",
        "Oslo -- ",
        "OSLO — ",
        "-- ",
    ],
)
def test_datelines_go(dateline):
    assert story([dateline + TWO[0], TWO[1]]) == list(TWO)


def test_notes_and_sign_offs_go():
    notes = ["(STORY CAN END HERE)", "By ANN OWL", "nn", "-----", "On the Net: www.example.org"]
    assert story([*notes, TWO[0], TWO[1] + " (ao/mh)", "For Use By Clients of a Wire"]) == list(TWO)


@pytest.mark.parametrize(
    "text",
    [
        "NASA -- the space agency -- counts owls.",
        "Barn Owls -- Britain's palest -- hunt at night.",
        "The Owl Trust (OT) -- a charity -- counts them.",
        "US-led teams count owls (see above).",
        "(Some) owls hunt by day (rarely).",
        "-40 degrees does not stop them.",
    ],
)
def test_prose_stays(text):
    assert story([text]) == [text]


def test_hard_wraps_are_undone_and_titles_stay_apart():
    text = "Owls\n\nOwls hunt\nat night.\nMice hide by day.\n" + "X" * 60 + " in\nOslo.\n- a list"
    assert unwrap(text) == ("Owls", *TWO, "X" * 60 + " in Oslo.", "- a list")


def test_document_sets(fixtures, tmp_path):
    expected = ["D9901", "D9902", "D9903-A", "D9903-B"]
    assert list(find_document_sets(fixtures / "duc")) == expected
    assert list(find_document_sets(fixtures / "duc/docs/D9901A")) == ["D9901"]
    assert list(find_document_sets(fixtures / "duc/docs/D9903C")) == expected[2:]
    for name in ("D0101A", "D0101B"):
        (tmp_path / name).mkdir()
    with pytest.raises(InputError, match="both topic D0101"):
        find_document_sets(tmp_path)
    with pytest.raises(InputError, match="no document with text"):
        read_articles(tmp_path / "D0101A")


def test_duc_2006_has_no_markup_or_datelines_left(data):
    sets = find_document_sets(data / "duc2006")
    articles = [article for folder in sets.values() for article in read_articles(folder)]
    assert len(articles) == 1250 and all(article.date for article in articles)
    text = "\n".join(line for article in articles for line in story(article.paragraphs))
    assert not [mark for mark in ("<", "&QL", "&UR", "(AP)", "(Xinhua)", "``") if mark in text]
    assert len(text.split()) > 700_000
