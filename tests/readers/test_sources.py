"""Sources, in every layout."""

import pytest

from evalkit import InputError, read_campaign


@pytest.fixture
def sources(write):
    def sources(contents, peers="p", given="s", **options):
        write(contents)
        campaign = read_campaign(peers=peers, sources=given, **options)
        return {topic.name: list(topic.sources) for topic in campaign.by_topic()}

    return sources


@pytest.mark.parametrize("peers", ["p", "p/one", {"one": {"a": "x", "b": "y"}}])
@pytest.mark.parametrize(
    "contents",
    [
        {"s/a.1.txt": "U u", "s/a.2.txt": "V", "s/b.txt": "W"},
        {"s/a/1.txt": "U u", "s/a/2.txt": "V", "s/b/1.txt": "W"},
        {"s/docs/a/1.txt": "U u", "s/docs/a/2.txt": "V", "s/docs/b/1.txt": "W"},
        {"s/wire/a.txt": "U u", "s/wire2/a.txt": "V", "s/wire/b.txt": "W"},
        {"s/x.csv": "topic,text\na,U u\nb,W\na,V\n"},
        {"s/x.jsonl": '{"topic": "a", "text": ["U u", "V"]}\n{"topic": "b", "text": "W"}'},
    ],
)
def test_several_sources_for_a_topic(sources, contents, peers):
    found = sources({"p/one/a.txt": "x", "p/one/b.txt": "y"} | contents, peers)
    assert found == {"a": ["U u", "V"], "b": ["W"]}


def test_sources_by_position(sources):
    expected = {"1": ["U"], "2": ["V"]}
    assert sources({"p/a": "x\ny\n", "s": "U\nV\n", "m": "k\nl\n\n"}) == expected
    assert sources({}, models="m") == sources({}, ["x", "y"], ["U", "V"]) == expected
    with pytest.raises(InputError, match="has 2 items but sources has 1"):
        sources({}, ["x", "y"], ["U"])


def test_three_sides_in_one_file(sources):
    options = {"models": "p.csv", "text_field": "out,gold,doc"}
    assert sources({"p.csv": "out,gold,doc\nx,y,U\n"}, "p.csv", "p.csv", **options) == {"1": ["U"]}


def test_a_topic_without_a_source_is_refused(sources):
    with pytest.raises(InputError, match="no source for 1 topic"):
        sources({}, {"one": {"a": "x", "b": "y"}}, {"a": "U"})


def test_ducs_documents(data):
    folder = data / "duc2007-update-sample"
    campaign = read_campaign(peers=folder / "peers", sources=folder / "docs")
    found = {topic.name: topic.documents for topic in campaign.by_topic()}
    assert found == {
        f"D0703-{part}": sorted(path.name for path in folder.glob(f"docs/*/*-{part}/*"))
        for part in "ABC"
    }
    assert not any("<" in text for text in campaign.sources.texts())


def test_a_lone_summary_has_a_whole_folder_of_documents(sources):
    contents = {"p": "x\n", "s/wire.txt": "U\n\nV", "s/blog.txt": "W"}
    assert sources(contents) == {"1": ["W", "U\nV"]}
