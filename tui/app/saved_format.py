"""The JSON of a saved exploration. Reading checks every key, and raises a built-in error for a damaged record.

Each step of the trail lists its documents' ids and uids, and names a group by the positions of its members in that
list. Web results and the rows of a file belong to no collection, so the record holds those whole. Format 1 had one
request, whose query was exact, no uids and no corrections, and named a group by its key.
"""

from dataclasses import asdict, replace
from typing import Any, get_args

import numpy as np

from repository.documents import document_from_json
from search.corrections import Anchor, Correction
from search.options import Options
from search.query.parser import loose
from search.query.result_reader import ResultReader
from search.query.result_set import FeatureMatrix, ResultSet, results_of_documents
from tui.app.state.library import Request, Target
from tui.app.state.snapshots import NodeName, Snapshot
from tui.app.state.view import Order

FORMAT = 2
# What every format has. Options and attributes that came later take their defaults where they are absent.
_OPTIONS = (
    "method alpha groups similarity weighting min_documents relation minkowski delta fuzziness scale ignore model"
)
_ATTRIBUTES = "id title text location source type language date html"

Json = dict[str, Any]


def to_json(trail: list[Snapshot]) -> Json:
    record = {
        "format": FORMAT,
        "source": asdict(trail[0].request.target),
        "trail": [_step_json(each) for each in trail],
    }
    if (held := trail[0].held) is not None:
        documents = ResultReader(held).documents(range(len(held)))
        record |= {"total": held.total, "documents": [asdict(each) for each in documents], "measures": None}
        if (table := held.features) is not None:
            rows = [[None if np.isnan(value) else value for value in row] for row in table.values.tolist()]
            record["measures"] = {"columns": table.columns, "rows": rows}
    return record


def from_json(record: Json) -> list[Snapshot]:
    record = _upgraded(record) if _get(record, "format", int) == 1 else record
    target = Target(
        _one_of(record["source"], "kind", ("collection", "web", "file")), _get(record["source"], "name", str)
    )
    first, *rest = (_snapshot(step, target) for step in _get(record, "trail", list))
    if first.is_subset:
        raise ValueError("the first step narrows nothing")
    return [first if target.kind == "collection" else replace(first, held=_held(record, first.request.query)), *rest]


def _step_json(step: Snapshot) -> Json:
    def name(node: NodeName) -> Json | str:
        return {"depth": node.depth, "members": node.members.tolist()} if isinstance(node, Anchor) else node

    return {
        **{key: value for key, value in vars(step.request).items() if key != "target"},
        **{key: getattr(step, key) for key in ("crumb", "is_subset", "ids", "uids", "alpha", "document", "order")},
        "options": asdict(step.options),
        "corrections": [{**vars(each), "groups": list(map(name, each.groups))} for each in step.corrections],
        "opened": list(map(name, step.opened)),
        "marked": list(map(name, step.marked)),
        "node": name(step.node),
    }


def _upgraded(record: Json) -> Json:
    """A record of format 1 in the present format."""
    steps = [
        {
            **step,
            **{key: record[key] for key in ("query", "limit", "typing")},
            "exact": True,
            "full_only": False,
            "is_subset": number > 0,
            "uids": [""] * len(step["ids"]),
            "corrections": [],
            "node": step["place"],
            "document": None if step["document"] is None else step["ids"].index(step["document"]),
            "order": "relevance" if step["by_relevance"] else "membership",
        }
        for number, step in enumerate(record["trail"])
    ]
    is_table = bool(documents := record.get("documents")) and all(each["type"] == "row" for each in documents or ())
    return {**record, "trail": steps, "measures": record["measures"] if is_table else record.get("measures")}


def _snapshot(step: Json, target: Target) -> Snapshot:
    ids, uids = _strings(step, "ids"), _strings(step, "uids")
    positions = np.arange(len(ids))
    if len(uids) != len(ids):
        raise ValueError("ids and uids differ in number")

    def anchor(stored: Json) -> Anchor:
        return Anchor(_get(stored, "depth", int), positions[np.array(_get(stored, "members", list), np.intp)])

    def name(stored: Json | str) -> NodeName:
        return stored if isinstance(stored, str) else anchor(stored)

    def correction(stored: Json) -> Correction:
        kind, document = _one_of(stored, "kind", ("rename", "merge", "move")), _get(stored, "document", int)
        return Correction(
            kind, tuple(map(anchor, stored["groups"])), _get(stored, "label", str), int(positions[document])
        )

    query, limit = _get(step, "query", str), _get(step, "limit", int | None)
    document = _get(step, "document", int | None)
    return Snapshot(
        Request(target, query, limit, *(_get(step, key, bool) for key in ("typing", "exact", "full_only"))),
        _get(step, "crumb", str),
        _get(step, "is_subset", bool),
        ids,
        uids,
        _options(step["options"]),
        _get(step, "alpha", float | int | None),
        list(map(correction, _get(step, "corrections", list))),
        list(map(name, _get(step, "opened", list))),
        list(map(name, _get(step, "marked", list))),
        name(step["node"]),
        None if document is None else int(positions[document]),
        _one_of(step, "order", get_args(Order)),
    )


def _options(stored: Json) -> Options:
    """JSON has neither tuples nor enums: each value takes the type of its default."""
    defaults = vars(Options())
    typed = {key: stored[key] for key in (*_OPTIONS.split(), *stored)}
    return Options(
        **{key: value if defaults[key] is None else type(defaults[key])(value) for key, value in typed.items()}
    )


def _held(record: Json, query: str) -> ResultSet:
    stored = _get(record, "documents", list)
    documents = [
        document_from_json(each | {key: _get(each, key, str) for key in _ATTRIBUTES.split()}) for each in stored
    ]
    features = None
    if (table := record["measures"]) is not None:
        columns = tuple(_strings(table, "columns"))
        features = FeatureMatrix(columns, np.array(table["rows"], float).reshape(len(documents), len(columns)))
    return replace(
        results_of_documents(documents, query, loose(query)), total=_get(record, "total", int), features=features
    )


def _get(stored: Json, key: str, kind: Any) -> Any:
    if not isinstance(stored[key], kind):
        raise TypeError(f"{key} is not {kind}")
    return stored[key]


def _strings(stored: Json, key: str) -> list[str]:
    if not all(isinstance(each, str) for each in _get(stored, key, list)):
        raise TypeError(f"{key} is not a list of strings")
    return stored[key]


def _one_of(stored: Json, key: str, allowed: tuple[str, ...]) -> Any:
    return allowed[allowed.index(stored[key])]
