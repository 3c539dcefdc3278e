import pytest

import evalkit


@pytest.mark.parametrize("separator", [",", ";", '","'])
def test_scus_parted_by_anything_but_tabs_are_refused(tmp_path, separator):
    (tmp_path / "scus.csv").write_text(f"Owls hunt.{separator}Mice hide.\n" * 2)
    with pytest.raises(evalkit.InputError, match="use tabs"):
        evalkit.read_pyramids(tmp_path / "scus.csv")
