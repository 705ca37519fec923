"""An exploration as the JSON that scripts read."""

from typing import Any

import numpy as np

from search.exploration import Exploration
from search.groups import Group
from search.query.result_reader import ResultReader
from search.query.snippets import Snippet, snippets

MAX_SNIPPETS = 5_000  # a snippet needs its document's whole text
_BATCH = 500
_DECIMALS = 5


def report(exploration: Exploration, depth: int = 1) -> dict[str, Any]:
    """`depth` levels of groups. Documents are named by their ids."""
    ids = np.array([entry.id for entry in exploration.results.entries], object)
    ranking = ranked(exploration.reader)
    for document, position in zip(ranking["documents"], _rounded(exploration.positions), strict=True):
        document["position"] = position
    for copy in np.flatnonzero(exploration.originals != np.arange(len(ids))).tolist():
        ranking["documents"][copy]["duplicate_of"] = ids[exploration.originals[copy]]

    def described(group: Group, depth: int) -> dict[str, Any]:
        members = zip(ids[group.members].tolist(), _rounded(group.memberships), strict=True)
        return {
            "label": group.label,
            "terms": list(group.terms),
            "typical": ids[list(group.typical)].tolist(),
            "position": _rounded(np.array(group.position)),
            "members": [{"id": id_, "membership": membership} for id_, membership in members],
            "children": [described(child, depth - 1) for child in exploration.children(group)] if depth > 1 else [],
        }

    classes = exploration.classes
    return {
        **ranking,
        "method": exploration.options.method.value,
        "alpha": exploration.alpha,
        "levels": exploration.levels,
        "sample": exploration.sampled,
        "grid": exploration.grid,
        "classes": classes and [ids[members].tolist() for members in classes],
        "groups": [described(group, depth) for group in exploration.groups],
        "outliers": ids[exploration.outliers].tolist(),
        "bridges": ids[exploration.bridges].tolist(),
        "notes": list(exploration.notes),
    }


def ranked(reader: ResultReader) -> dict[str, Any]:
    """The plain ranked list."""
    results = reader.results
    documents: list[dict[str, Any]] = [
        {"id": entry.id, "title": entry.title, "location": entry.location, "score": score, "snippet": ""}
        for entry, score in zip(results.entries, _rounded(np.array(results.scores, float)), strict=True)
    ]
    for document, snippet in zip(
        documents, snippets_of(reader, np.arange(min(len(results), MAX_SNIPPETS))), strict=False
    ):
        document["snippet"] = snippet.text
        if snippet.page:
            document["page"] = snippet.page
    return {"query": results.query, "total": results.total, "documents": documents, "notes": list(results.notes)}


def snippets_of(reader: ResultReader, indices: np.ndarray) -> list[Snippet]:
    results, found = reader.results, []
    for start in range(0, len(indices), _BATCH):
        batch = indices[start : start + _BATCH]
        entries = [results.entries[index] for index in batch.tolist()]
        found += snippets(reader.documents(batch), results.parsed, entries if all(e.words for e in entries) else None)
    return found


def _rounded(values: np.ndarray) -> list[Any]:
    return (values if values.dtype.kind in "iu" else values.astype(float).round(_DECIMALS)).tolist()
