"""What the formats for people share: a report as a heading and nested sections of documents."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from repository.counting import counted
from search.query.wording import counted_matches
from tui.plain import line, plain


class Passage(NamedTuple):
    text: str
    hits: tuple[tuple[int, int], ...]
    place: str


@dataclass(frozen=True)
class Listed:
    """A document in a section. Its texts are without control characters and, but for the note, on one line."""

    id: str
    title: str
    location: str
    authors: str
    date: str
    tags: tuple[str, ...]
    note: str
    lacks: str
    passages: tuple[Passage, ...]
    """Just the snippet, unless it is handed over."""
    source: str
    """Empty unless it is handed over."""
    position: list[float]
    membership: float | None

    @property
    def about(self) -> str:
        """Who wrote it and when, and what it lacks."""
        return " · ".join(filter(None, (self.authors, self.date, self.lacks and f"lacks {self.lacks}")))


@dataclass(frozen=True)
class Section:
    label: str
    documents: list[Listed]
    terms: str = ""
    sentence: str = ""
    position: list[float] | None = None
    """None for the outliers."""
    children: tuple["Section", ...] = ()


def heading(report: dict[str, Any]) -> tuple[str, str]:
    """A title, and a line that gives the counts."""
    partial = sum(bool(document["missing"]) for document in report["documents"])
    count = counted_matches(len(report["documents"]) - partial, report["total"], partial)
    cut = "" if report["alpha"] is None else f" at α = {report['alpha']:g}"
    summary = f"{count} in {counted(len(report['groups']), 'group')}{cut}."
    return line(report["query"]) or "All documents", line(" ".join([summary, *report["notes"]]))


def sections(report: dict[str, Any]) -> list[Section]:
    """The top groups, then the outliers if there are any."""
    documents = {document["id"]: document for document in report["documents"]}

    def section(group: dict[str, Any]) -> Section:
        members = [_listed(documents[member["id"]], member["membership"]) for member in group["members"]]
        terms, sentence = line(", ".join(group["terms"])), line(group["sentence"]["text"] if group["sentence"] else "")
        children = tuple(map(section, group["children"]))
        return Section(line(group["label"]), members, terms, sentence, group["position"], children)

    outliers = [_listed(documents[name], None) for name in report["outliers"]]
    return [*map(section, report["groups"]), *([Section("Outliers", outliers)] if outliers else [])]


def is_web_address(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def link(location: str) -> str | None:
    """A URL for a web address or an absolute path. No other location is safe to follow."""
    if is_web_address(location):
        return quote(location, safe="%/:?#@!$&*+,;=")
    return Path(location).as_uri() if Path(location).is_absolute() and not location.startswith(("//", "\\\\")) else None


def _listed(document: dict[str, Any], membership: float | None) -> Listed:
    if "passages" in document:
        passages = tuple(Passage(plain(each.text), each.hits, line(each.place)) for each in document["passages"])
    else:
        place = next((f"{unit} {document[unit]}" for unit in ("sheet", "slide", "page") if unit in document), "")
        passages = (Passage(line(document["snippet"]), (), line(place)),)
    return Listed(
        id=line(document["id"]),
        title=line(document["title"]) or line(document["id"]),
        location=line(document["location"]),
        authors=line("; ".join(document["fields"].get("author", ()))),
        date=document["date"] or "",
        tags=tuple(map(line, document["tags"])),
        note=plain(document["note"]),
        lacks=line(", ".join(document["missing"])),
        passages=tuple(passage for passage in passages if passage.text),
        source=line(document.get("source", "")),
        position=document["position"],
        membership=membership,
    )
