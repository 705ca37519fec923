"""A report as Markdown: a heading for each group, and a list of its documents."""

import re
from collections.abc import Iterator
from typing import Any

from tui.exports.outline import Listed, Section, heading, link, sections
from tui.plain import line

# What starts markup anywhere in a line (formulas too), and what does so only at its start.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#{}]|^[-+=:]|(?<=\d)[.)](?=\s|$)")
_DEEPEST_HEADING = 6


def as_markdown(report: dict[str, Any]) -> str:
    title, summary = heading(report)
    blocks = [f"# {_text(title)}", _text(summary)]
    blocks += [block for section in sections(report) for block in _blocks(section, 2)]
    return "\n\n".join(blocks) + "\n"


def _blocks(section: Section, level: int) -> Iterator[str]:
    yield f"{'#' * min(level, _DEEPEST_HEADING)} {_text(section.label)} ({len(section.documents):,})"
    if section.terms:
        yield f"Key terms: {_text(section.terms)}"
    if section.sentence:
        yield f"> {_text(section.sentence)}"
    for child in section.children:
        yield from _blocks(child, level + 1)
    if not section.children:
        yield "\n".join(map(_item, section.documents))


def _item(document: Listed) -> str:
    url = link(document.location)
    url = url and url.removeprefix("file://")  # renderers refuse that scheme, and editors follow a path
    title = f"[{_text(document.title)}]({url})" if url else _text(document.title)
    degree = "" if document.membership is None or document.source else f" ({document.membership:.2f})"
    tags = f"tags: {', '.join(document.tags)}" if document.tags else ""
    about = " · ".join(filter(None, (document.about, document.source, tags)))
    passages = " ".join(f"[{each.place}] " * bool(each.place) + each.text for each in document.passages)
    lines = [f"- {title}{degree}" + f": {_text(passages)}" * bool(passages)]
    lines += map(_text, filter(None, (about, document.note and f"Note: {line(document.note)}")))
    return "\\\n  ".join(lines)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
