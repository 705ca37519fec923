"""Saves an exploration under a name, and opens it again.

A file is JSON with a `format` number. It names a collection's documents by their ids. Web results and the rows of a
file belong to no collection, so it holds those whole.
"""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from repository.catalog import data_folder
from repository.collection import Collection
from repository.counting import counted
from repository.documents import document_from_json
from repository.errors import AlphacutError, UsageError
from repository.progress import Progress
from search.exploration import explore
from search.options import Options
from search.query.parser import loose
from search.query.result_set import FeatureMatrix, ResultSet, results_of_documents
from tui.app.places import cut_of
from tui.app.sources import Library, Request, Source, with_ids
from tui.app.view import View
from tui.exports.formats import write_whole

FORMAT = 1
MAX_NAME_BYTES = 64


@dataclass(frozen=True)
class Saved:
    request: Request
    trail: list[View]
    """The whole result, then each narrowing of it."""


def saved_names() -> list[str]:
    """Newest first."""
    files = sorted(data_folder().glob("explorations/*.json"), key=lambda file: -file.stat().st_mtime)
    return [unquote(file.stem) for file in files]


def saved_path(name: str) -> Path:
    if not 0 < len(name.encode(errors="replace")) <= MAX_NAME_BYTES:
        raise UsageError(f"The name of an exploration takes 1 to {MAX_NAME_BYTES} bytes.")
    spelled = quote(name, safe=" ", errors="replace").replace(".", "%2E")
    return data_folder() / "explorations" / f"{spelled}.json"


def existing_path(name: str) -> Path:
    if not (path := saved_path(name)).exists():
        others = ", ".join(saved_names())
        advice = f"The saved ones are: {others}." if others else "Save one in the app with S."
        raise AlphacutError(f"There is no exploration named {name}. {advice}")
    return path


def save(name: str, saved: Saved) -> None:
    path, results = saved_path(name), saved.trail[0].results
    record = {"format": FORMAT, **asdict(saved.request), "trail": [_step(view) for view in saved.trail]}
    if saved.request.source.kind != "collection":
        record |= {
            "total": results.total,
            "documents": [asdict(each) for each in saved.trail[0].exploration.reader.documents(range(len(results)))],
        }
    if results.features is not None:
        rows = np.where(np.isnan(results.features.values), None, results.features.values).tolist()  # type: ignore[call-overload]
        record["measures"] = {"columns": results.features.columns, "rows": rows}
    data_folder().mkdir(0o700, parents=True, exist_ok=True)
    path.parent.mkdir(0o700, exist_ok=True)
    write_whole(path, json.dumps(record))


def load(name: str, library: Library, progress: Progress) -> Saved:
    path = existing_path(name)
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise AlphacutError(
                f"The exploration {name} has format {record['format']}, and this alphacut reads up to {FORMAT}. "
                "Upgrade alphacut to open it."
            )
        request = Request(Source(**record["source"]), record["query"], record["limit"], record["typing"])
        steps = [(step, set(step["ids"]), _options(step["options"])) for step in record["trail"]]
        held = _held(record) if "documents" in record else None
        ids = steps[0][1]
    except (ValueError, LookupError, TypeError) as error:
        raise AlphacutError(f"Cannot open {path}: it is damaged.") from error
    results = library.holding(request, ids, progress) if held is None else held
    if missing := len(ids) - len(results):
        results = replace(
            results, notes=(f"Gone from the collection, or no longer a match: {counted(missing, 'document')}.",)
        )
    trail: list[View] = []
    for step, ids, options in steps:
        trail.append(
            _view(
                step,
                with_ids(results, ids) if trail else results,
                options,
                progress,
                library.collection(request.source),
            )
        )
    return Saved(request, trail)


def _step(view: View) -> dict[str, Any]:
    return {
        "crumb": view.crumb,
        "ids": [entry.id for entry in view.results.entries],
        "options": asdict(view.exploration.options),
        "alpha": view.exploration.alpha,
        "opened": sorted(view.opened),
        "marked": sorted(view.marked),
        "place": view.place.key,
        "document": None if view.document is None else view.results.entries[view.document].id,
        "by_relevance": view.by_relevance,
    }


def _options(stored: dict[str, Any]) -> Options:
    """JSON has neither tuples nor enums: each value takes the type of its default."""
    defaults = vars(Options())
    return Options(
        **{key: value if defaults[key] is None else type(defaults[key])(value) for key, value in stored.items()}
    )


def _held(record: dict[str, Any]) -> ResultSet:
    results = results_of_documents(
        [document_from_json(each) for each in record["documents"]], record["query"], loose(record["query"])
    )
    table = record.get("measures")
    features = table and FeatureMatrix(tuple(table["columns"]), np.array(table["rows"], float))
    return replace(results, total=record["total"], features=features)


def _view(
    step: dict[str, Any], results: ResultSet, options: Options, progress: Progress, collection: Collection | None
) -> View:
    exploration = explore(results, options, progress, collection)
    if step["alpha"] is not None:
        exploration = exploration.at(step["alpha"])
    view = View(cut_of(exploration, step["opened"], progress), step["crumb"], step["opened"])
    view.marked, view.by_relevance = set(step["marked"]), step["by_relevance"]
    view.select(view.cut.places.get(step["place"], view.place))
    for index, entry in enumerate(results.entries):
        if entry.id == step["document"]:
            view.select_document(index)
    return view
