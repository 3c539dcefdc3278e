import pytest

import evalkit


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write `{name: text or bytes}` in a fresh working folder."""
    monkeypatch.chdir(tmp_path)

    def write(contents):
        for name, content in contents.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            raw = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name).write_bytes(raw)

    return write


@pytest.fixture
def rouge1():
    """ROUGE-1's F by topic, for a run with one system."""

    def rouge1(**inputs):
        scores = evalkit.score(metrics=["rouge-1"], **inputs)
        (values,) = scores["rouge-1-f"].round(6).tolist()
        return dict(zip(scores.topics, values, strict=True))

    return rouge1
