import pytest

from benchmarks import perl


@pytest.fixture(scope="session")
def script():
    """Runs the Perl script, and gives its output."""
    if reason := perl.missing():
        pytest.skip(reason)
    return perl.run
