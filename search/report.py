"""An exploration or a ranked list as the JSON that scripts read."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from repository.collection import Collection
from repository.documents import Entry
from repository.store.marks import Mark
from search.facets import Facet
from search.query.result_reader import ResultReader
from search.query.result_snippets import snippets_of

if TYPE_CHECKING:  # a list is printed without loading what groups it
    from search.exploration import Exploration
    from search.groups import Group

MAX_SNIPPETS = 5_000  # a snippet needs its document's whole text
_DECIMALS = 5


def report(exploration: "Exploration", depth: int = 1, facets: Sequence[Facet] = ()) -> dict[str, Any]:
    """`depth` levels of groups. Documents are named by their ids."""
    ids = np.array([entry.id for entry in exploration.results.entries], object)
    ranking = ranked(exploration.reader, exploration.originals, facets)
    for document, position in zip(ranking["documents"], _rounded(exploration.positions), strict=True):
        document["position"] = position

    def described(group: "Group", depth: int) -> dict[str, Any]:
        members = zip(ids[group.members].tolist(), _rounded(group.memberships), strict=True)
        return {
            "label": group.label,
            "terms": list(group.terms),
            "sentence": group.sentence and {"text": group.sentence.text, "id": ids[group.sentence.document]},
            "typical": ids[list(group.typical)].tolist(),
            "position": _rounded(np.array(group.position)),
            "members": [{"id": id_, "membership": membership} for id_, membership in members],
            "children": [described(child, depth - 1) for child in exploration.children(group)] if depth > 1 else [],
            **({"facets": _counted(facets, group.members.tolist())} if facets else {}),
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
        "groups": [described(group, levels_shown(exploration, group, depth)) for group in exploration.groups],
        "outliers": ids[exploration.outliers].tolist(),
        "bridges": ids[exploration.bridges].tolist(),
        "notes": list(exploration.notes),
    }


def levels_shown(exploration: "Exploration", group: "Group", depth: int) -> int:
    """How many levels of a top group are given at a depth. The dominant group is always split once."""
    return max(depth, 2) if group is exploration.dominant else depth


def ranked(reader: ResultReader, originals: np.ndarray, facets: Sequence[Facet] = ()) -> dict[str, Any]:
    """The plain ranked list. `originals` has the index of each document's best-ranked duplicate."""
    results = reader.results
    documents = document_records(results.entries, reader.collection)
    for index, (document, score) in enumerate(zip(documents, _rounded(np.array(results.scores, float)), strict=True)):
        document.update(score=score, snippet="", missing=list(results.lacks(index)))
    for document, snippet in zip(documents, snippets_of(reader, range(len(results))[:MAX_SNIPPETS]), strict=False):
        document["snippet"] = snippet.text
        if snippet.page:
            unit, _, name = snippet.place.partition(" ")
            document.update({"page": snippet.page, unit: name if unit == "sheet" else snippet.page})
    for copy in np.flatnonzero(originals != np.arange(len(results))).tolist():
        documents[copy]["duplicate_of"] = results.entries[originals[copy]].id
    return {
        "query": results.query,
        "corrected": results.corrected,
        "total": results.total,
        "facets": _counted(facets, None),
        "documents": documents,
        "notes": list(results.notes),
    }


def document_records(entries: Sequence[Entry], collection: Collection | None) -> list[dict[str, Any]]:
    """What JSON says of each document, whatever the query."""
    marks, unmarked = collection.marks.everything() if collection else {}, Mark()
    return [
        {
            "id": entry.id,
            "title": entry.title,
            "location": entry.location,
            "type": entry.type,
            "date": entry.date or None,
            "fields": entry.fields,
            "parent": entry.parent or None,
            "tags": list(marks.get(entry.uid, unmarked).tags),
            "note": marks.get(entry.uid, unmarked).note,
        }
        for entry in entries
    ]


def _counted(facets: Sequence[Facet], indices: Iterable[int] | None) -> dict[str, list[dict[str, Any]]]:
    return {facet.label: [each._asdict() for each in facet.counts(indices)] for facet in facets}


def _rounded(values: np.ndarray) -> list[Any]:
    return (values if values.dtype.kind in "iu" else values.astype(float).round(_DECIMALS)).tolist()
