import os

import pytest

from evalkit import InputError
from evalkit.neural.checkpoints import EMBEDDER, SMALL_CHECKER, find_checkpoint


@pytest.fixture(scope="session")
def fetch():
    """A real checkpoint. Outside CI, a test is skipped if it cannot be downloaded."""

    def fetch(name):
        try:
            return find_checkpoint(name)
        except InputError as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(str(error))

    return fetch


@pytest.fixture(scope="session")
def embedder(fetch):
    return fetch(EMBEDDER)


@pytest.fixture(scope="session")
def small(fetch):
    return fetch(SMALL_CHECKER)


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """Each test starts with an empty cache, whose file this is."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("EVALKIT_CACHE", str(folder))
    return folder / "answers.sqlite"


@pytest.fixture
def altered(tmp_path):
    """A checkpoint's folder in which some files have other contents, or with None are absent."""

    def altered(checkpoint, files):
        for path in checkpoint.folder.glob("*.*"):
            if path.name not in files:
                (tmp_path / path.name).symlink_to(path)
            elif files[path.name] is not None:
                (tmp_path / path.name).write_text(files[path.name])
        return str(tmp_path)

    return altered
