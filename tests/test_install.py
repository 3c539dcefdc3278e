"""The wheel works away from the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).resolve().parent.parent
SCRIPT = """
import evalkit
print(evalkit.__file__)
texts = {"peer": "The children walked.", "models": "A child walks."}
found = evalkit.score_one(**texts, stopwords="drop", pyramids="auto")
print(found["rouge-1-f"], found["softpan"] > 0)
"""


def test_the_wheel_holds_its_data_and_scores(tmp_path):
    with zipfile.ZipFile(next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path)))) as wheel:
        wheel.extractall(tmp_path)
    for package in ("evalkit", "pyramid", "summarizers"):
        for path in (ROOT / package).rglob("*.*"):
            assert path.suffix == ".pyc" or (tmp_path / path.relative_to(ROOT)).exists()
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, text=True)
    assert output.split() == [str(tmp_path / "evalkit" / "__init__.py"), "1.0", "True"]
