import pytest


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
