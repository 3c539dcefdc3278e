"""HTML templates. Whatever goes into one is escaped, unless it is `Markup` of our own making."""

import math
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evalkit.errors import counted
from evalkit.tables import decimals_for


def number(value: float, decimals: int | None = None) -> str:
    """As the commands print it, and empty where there is none."""
    if math.isnan(value):
        return ""
    return f"{value:z.{decimals_for([value]) if decimals is None else decimals}f}".replace("-", "−")


def interval(low: float, high: float, decimals: int | None = None) -> str:
    """With a decimal fewer than the value that it follows."""
    if math.isnan(low) or math.isnan(high):
        return ""
    decimals = decimals_for([low, high]) if decimals is None else decimals
    ends = (number(end, decimals - (decimals > 1)) for end in (low, high))
    return (" to " if low < 0 else "–").join(ends)


@cache
def _templates(package: str) -> Environment:
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(number=number, interval=interval, counted=counted, zip=zip)
    environment.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "allow_nan": False,
        "separators": (",", ":"),
    }
    return environment


def render(package: str, name: str, /, **values: object) -> str:
    """Fill a template from the folder `templates` of a package."""
    return _templates(package).get_template(name).render(values)


def as_json(data: object) -> Markup:
    """JSON in which no text can end a `<script>` element."""
    packed: Markup = _templates("evalkit.report").call_filter("tojson", data)
    return packed


def source_of(name: str) -> str:
    """A style sheet or a script, as it is."""
    environment = _templates("evalkit.report")
    assert environment.loader is not None
    return environment.loader.get_source(environment, name)[0]
