"""Reads the YAML or TOML that opens a Markdown file."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

from repository.documents import Zone
from repository.readers.columns import other_fields
from repository.readers.dates import publication_date
from repository.readers.zones import boilerplate

FRONT_MATTER = re.compile(
    r"\A\s{0,9}(---|\+\+\+)[ \t]*\n(?P<fields>(?:.*\n){1,2000}?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)",
)
_MAX_CHARACTERS = 100_000
_PAIR = re.compile(r"""(?m)^([\w-]+) ?[:=] *["']?(.*?)["']?$""")
_DATES = ("date", "published", "publishdate", "pubdate", "created")
_PROSE = ("description", "summary", "abstract", "subtitle", "excerpt")


class FrontMatter(NamedTuple):
    end: int = 0
    title: str = ""
    date: str = ""
    fields: Mapping[str, list[str]] = {}
    zones: tuple[Zone, ...] = ()
    """All of it but its summary."""


def front_matter(text: str) -> FrontMatter:
    """Empty for a text that has none. One that opens with a rule and a paragraph has none."""
    found = FRONT_MATTER.match(text, 0, _MAX_CHARACTERS)
    if not found or not (table := _parsed(found["fields"], is_toml=found[1] == "+++")):
        return FrontMatter()
    values = {str(name).lower(): value for name, value in table.items()}
    own = other_fields({name: values.pop(name, None) for name in ("title", *_DATES)})  # not those of a nested table
    title, fields = " ".join(own.get("title", [])), other_fields(values)
    fields.pop("title", None)
    dates = [publication_date(value) for name in _DATES for value in own.get(name, []) + fields.pop(name, [])]
    spans, start = [], 0
    for summary in re.finditer(rf"(?im)^(?:{'|'.join(_PROSE)}) ?[:=](.*(?:\n+[ \t].*)*)", found[0]):
        spans.append((start, summary.start(1)))
        start = summary.end()
    zones = boilerplate([*spans, (start, found.end())])
    return FrontMatter(found.end(), title, next(filter(None, dates), ""), fields, tuple(zones))


def _parsed(source: str, *, is_toml: bool) -> dict[Any, Any]:
    import yaml

    try:
        # The base loader builds no objects, and leaves `title: No` and `version: 1.10` as they are written.
        table = tomllib.loads(source) if is_toml else yaml.load(source, _loader(source))
    except (yaml.YAMLError, ValueError, RecursionError):  # often a colon in a title that lacks quotes
        return dict(reversed(_PAIR.findall(source))) if _PAIR.match(source) else {}
    return table if isinstance(table, dict) else {}


def _loader(source: str) -> Any:
    """The C loader is ten times as fast, but deep nesting overflows its stack."""
    import yaml

    return getattr(yaml, "CBaseLoader", yaml.BaseLoader) if len(source) < 4000 else yaml.BaseLoader
