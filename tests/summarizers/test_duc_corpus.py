import shutil
from datetime import date

import pytest

from evalkit.errors import InputError, Notice
from summarizers.duc import read_duc


@pytest.fixture
def copy(fixtures, tmp_path):
    return shutil.copytree(fixtures / "duc", tmp_path / "duc")


def test_main_and_update_topics(fixtures):
    ferries, _, first, second = topics = read_duc(fixtures / "duc")
    assert [(topic.name, topic.budget.size, topic.series) for topic in topics] == [
        ("D9901", 250, ""),
        ("D9902", 250, ""),
        ("D9903-A", 100, "D9903"),
        ("D9903-B", 100, "D9903"),
    ]
    assert ferries.title == "electric ferries in Port Averil"
    assert ferries.documents[0].date == date(2031, 3, 4)
    assert ferries.sentences[0].text.startswith("The harbour board voted")
    assert (list(ferries.models), len(ferries.annotations)) == (["A", "B"], 2)
    assert (first.earlier, second.earlier) == ((), first.documents)


def test_models_and_annotations_are_optional(copy):
    shutil.rmtree(copy / "models")
    shutil.rmtree(copy / "annotations")
    assert not any(topic.models or topic.annotations for topic in read_duc(copy))


def test_topics_and_documents_must_match(copy):
    shutil.rmtree(copy / "docs/D9902B")
    with pytest.warns(Notice, match="no documents for D9902"):
        assert len(read_duc(copy)) == 3
    (copy / "docs/D9901A").rename(copy / "docs/D9904A")
    with pytest.raises(InputError, match=r"D9904, which topics\.sgml lacks"):
        read_duc(copy)


def test_the_update_sample(data):
    topics = read_duc(data / "duc2007-update-sample")
    sizes = [(topic.name, len(topic.documents), len(topic.earlier)) for topic in topics]
    assert sizes == [("D0703-A", 10, 0), ("D0703-B", 8, 10), ("D0703-C", 7, 18)]
