"""A source document, as the readers give it to alignment and to the summarisers."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True)
class Document:
    """A source text. No sentence runs from one paragraph into the next."""

    paragraphs: tuple[str, ...]
    name: str = ""
    date: datetime.date | None = None
    section: str = ""  # for a snippet, the part of its article that it comes from

    def __post_init__(self) -> None:
        if isinstance(self.paragraphs, str):  # one paragraph, never its letters
            object.__setattr__(self, "paragraphs", (self.paragraphs,))
