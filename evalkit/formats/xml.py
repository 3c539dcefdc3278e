"""XML, with entities neither fetched nor expanded."""

from lxml import etree

from evalkit.errors import InputError
from evalkit.formats.files import PathLike, read_text


def read_xml(path: PathLike) -> etree._Element:
    """The root element of a file. One that declares entities of its own is refused."""
    # The declared encoding is often wrong, so the file is decoded like any other text.
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True
    )
    try:
        root = etree.fromstring(read_text(path).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not well-formed XML: {error.msg}; mend that place") from error
    dtd = root.getroottree().docinfo.internalDTD
    declares = dtd is not None and dtd.entities()  # type: ignore[union-attr]
    if declares or next(root.iter(etree.Entity), None) is not None:
        raise InputError(f"{path} uses XML entities, which are never expanded: write them out")
    return root
