import pytest

from evalkit import InputError
from evalkit.formats.xml import read_xml


@pytest.mark.parametrize("declaration", ['"inner"', 'SYSTEM "secret.txt"'])
@pytest.mark.parametrize("use", ["<a>&e;</a>", "<a/>"])
def test_entities_are_refused(tmp_path, declaration, use):
    (tmp_path / "secret.txt").write_text("secret")
    (tmp_path / "a.xml").write_text(f"<!DOCTYPE a [<!ENTITY e {declaration}>]>{use}")
    with pytest.raises(InputError, match="entities"):
        read_xml(tmp_path / "a.xml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_the_bytes_count_and_not_the_declared_encoding(tmp_path, encoding):
    (tmp_path / "a.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?><a>é &amp;</a>', encoding
    )
    assert read_xml(tmp_path / "a.xml").text == "é &"
