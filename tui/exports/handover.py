"""Makes a report fit for a colleague who has no access to the files: chosen documents, their passages, no paths."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from tui.exports.outline import is_web_address

if TYPE_CHECKING:
    from search.query.result_reader import ResultReader

_PATH_FIELDS = ("path", "folder", "id", "parent", "like", "thread")
_FOLDERS = re.compile(r".*[/\\](?=.)", re.DOTALL)


def restricted(report: dict[str, Any], ids: Collection[str]) -> dict[str, Any]:
    """The report of some of its documents, in the groups that they have."""

    def kept(names: list[str]) -> list[str]:
        return [name for name in names if name in ids]

    def groups(found: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [
            {
                **group,
                "sentence": group["sentence"] if group["sentence"] and group["sentence"]["id"] in ids else None,
                "typical": kept(group["typical"]),
                "members": members,
                "children": groups(group["children"]),
            }
            for group in found
            if (members := [member for member in group["members"] if member["id"] in ids])
        ]

    documents = [document for document in report["documents"] if document["id"] in ids]
    return {
        **report,
        "total": sum(not document["missing"] for document in documents),
        "documents": documents,
        "groups": groups(report["groups"]),
        "classes": report["classes"] and list(filter(None, map(kept, report["classes"]))),
        "outliers": kept(report["outliers"]),
        "bridges": kept(report["bridges"]),
    }


def handed_over(report: dict[str, Any], reader: "ResultReader", paths: bool) -> dict[str, Any]:
    """The report with each document's `passages` and `source`. Without `paths`, no format shows a local one."""
    from search.query.passages import passages

    index_of = {entry.id: index for index, entry in enumerate(reader.results.entries)}
    documents = []
    for record in report["documents"]:
        (document,) = reader.documents([index_of[record["id"]]])
        source, title = _source(record["id"], record["location"], paths), record["title"]
        documents.append(
            {
                **record,
                "title": source if title in ("", record["id"], record["location"]) else title,
                "location": record["location"] if paths or is_web_address(record["location"]) else "",
                "source": source,
                "passages": passages(document, reader.results.parsed),
            }
        )
    query = (report["corrected"] or report["query"]).strip()
    title = "Marked documents" if query in ("", "tag:*") else query if paths else _without_folders(query)
    groups = _each_once(report["groups"], index_of)
    about: dict[str, Any] = {"query": title, "corrected": None, "alpha": None, "notes": [], "handover": True}
    return {**report, **about, "documents": documents, "groups": groups}


def _each_once(groups: list[dict[str, Any]], ids: Collection[str]) -> list[dict[str, Any]]:
    """Sibling groups with each of some documents in its strongest alone, so that nobody has to read it twice."""
    listings = sorted((m["membership"], at, m["id"]) for at, group in enumerate(groups) for m in group["members"])
    strongest = {name: at for _, at, name in listings if name in ids}
    return [
        {**group, "members": members, "children": _each_once(group["children"], {each["id"] for each in members})}
        for at, group in enumerate(groups)
        if (members := [member for member in group["members"] if strongest.get(member["id"]) == at])
    ]


def _source(id_: str, location: str, paths: bool) -> str:
    """What a colleague would ask for: a page's address, or a file's name and the member, message or record in it."""
    if is_web_address(location):
        return location
    name = location if paths else _FOLDERS.sub("", location)
    if location and id_.startswith(location):
        return name + id_.removeprefix(location)
    return ", ".join(filter(None, (name, id_ if paths or is_web_address(id_) else _FOLDERS.sub("", id_))))


def _without_folders(query: str) -> str:
    from search.query.lexer import lexemes

    for lexeme in reversed(lexemes(query, _PATH_FIELDS.__contains__, typing=False)):
        if lexeme.field:
            query = query[: lexeme.start] + _FOLDERS.sub("…/", lexeme.value) + query[lexeme.end :]
    return query
