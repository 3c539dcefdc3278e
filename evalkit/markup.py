"""HTML templates. Whatever goes into one is escaped, unless it is `Markup` of our own making."""

import math
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evalkit.errors import counted


def number(value: float, decimals: int = 4) -> str:
    """Empty where there is none. Large numbers keep about as many digits as fractions do."""
    if math.isnan(value):
        return ""
    whole_digits = len(f"{abs(value):.0f}")
    return f"{value:z.{max(decimals + 1 - whole_digits, 0)}f}".replace("-", "−")


def interval(low: float, high: float, decimals: int = 3) -> str:
    if math.isnan(low) or math.isnan(high):
        return ""
    return f"{number(low, decimals)}{' to ' if low < 0 else '–'}{number(high, decimals)}"


@cache
def _templates(package: str) -> Environment:
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(number=number, interval=interval, counted=counted)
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
