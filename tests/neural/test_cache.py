import struct
from concurrent.futures import ThreadPoolExecutor

import pytest

from evalkit import Notice
from evalkit.neural.cache import remembered

QUESTIONS = [("owls", "hunt"), ("herons", "wade"), ("owls", "hunt"), ("owl", "shunt")]
ANSWERS = [[4.25], [6.25], [4.25], [3.25]]


def answers(asked, asker="lengths", questions=QUESTIONS, dies_after=None):
    def ask(missing):
        for question in missing:
            if len(asked) == dies_after:
                raise KeyboardInterrupt
            asked.append(question)
            yield [(question, [len(question[0]) + 0.25])]

    return [answer.tolist() for answer in remembered(asker, questions, ask)]


def test_nothing_is_asked_twice_and_no_text_is_kept(cache):
    asked = []
    assert answers(asked) == answers(asked) == ANSWERS
    assert len(asked) == 3
    assert b"herons" not in cache.read_bytes()
    answers(asked, asker="another checkpoint")
    assert len(asked) == 6


def test_a_killed_run_goes_on_where_it_stopped():
    with pytest.raises(KeyboardInterrupt):
        answers([], dies_after=2)
    assert answers(asked := []) == ANSWERS
    assert asked == [("owl", "shunt")]


def test_a_damaged_value_is_asked_again(cache):
    answers([])
    cache.write_bytes(cache.read_bytes().replace(struct.pack("<d", 6.25), struct.pack("<d", 7)))
    assert answers(asked := []) == ANSWERS
    assert asked == [("herons", "wade")]


@pytest.mark.parametrize("damage", [lambda data: b"x" * 5000, lambda data: data[:4200]])
def test_a_damaged_file_costs_only_time(cache, damage):
    answers([], questions=[*QUESTIONS, *((str(at), "") for at in range(300))])
    cache.write_bytes(damage(cache.read_bytes()))
    with pytest.warns(Notice, match="costs only time"):
        assert answers([]) == ANSWERS


def test_a_folder_that_cannot_be_written_costs_only_time(cache, monkeypatch):
    cache.touch()
    monkeypatch.setenv("EVALKIT_CACHE", str(cache / "below a file"))
    with pytest.warns(Notice, match="EVALKIT_CACHE"):
        assert answers([]) == ANSWERS


def test_it_can_be_turned_off(monkeypatch, tmp_path):
    monkeypatch.setenv("EVALKIT_CACHE", "off")
    monkeypatch.chdir(tmp_path)
    asked = []
    assert answers(asked) == answers(asked) == ANSWERS
    assert len(asked) == 6
    assert not any(tmp_path.iterdir())


@pytest.mark.filterwarnings("error")
def test_several_runs_share_it():
    questions = [("x" * size, "") for size in range(60)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda at: answers([], questions=questions[at:]), range(4)))
    assert results == [[[size + 0.25] for size in range(at, 60)] for at in range(4)]
    assert answers([], questions=questions, dies_after=0) == results[0]
