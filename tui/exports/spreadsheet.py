"""A report as CSV: a row for each document in each group."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from tui.exports.outline import Section, sections
from tui.plain import line

_COLUMNS = "group", "level", "membership", "id", "title", "location", "snippet", "author", "date", "tags", "note"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_csv(report: dict[str, Any]) -> str:
    out = io.StringIO()
    out.write("\ufeff")  # without it, Excel does not read UTF-8
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)  # so that no ; parts a cell where that is the separator
    writer.writerow(_COLUMNS)
    for section in sections(report):
        writer.writerows(_rows(section, []))
    return out.getvalue()


def _rows(section: Section, above: list[str]) -> Iterator[list[object]]:
    path = [*above, section.label]
    for each in section.documents:
        snippet, marks = "".join(passage.text for passage in each.passages), (", ".join(each.tags), line(each.note))
        texts = map(_text, (each.id, each.title, each.location, snippet, each.authors, each.date, *marks))
        yield [_text(" > ".join(path)), len(path), each.membership, *texts]
    for child in section.children:
        yield from _rows(child, path)


def _text(text: str) -> str:
    """A cell that a spreadsheet will not run."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
