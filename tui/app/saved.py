"""Keeps explorations under their names, each as one JSON file in the data folder."""

import json
from pathlib import Path
from urllib.parse import quote, unquote

from repository.catalog import data_folder
from repository.errors import AlphacutError, UsageError
from tui.app import saved_format
from tui.app.state.snapshots import Snapshot
from tui.exports.formats import write_whole

MAX_NAME_BYTES = 64


def saved_names() -> list[str]:
    """Newest first."""
    files = sorted(data_folder().glob("explorations/*.json"), key=lambda file: -file.stat().st_mtime)
    return [unquote(file.stem) for file in files]


def saved_path(name: str) -> Path:
    if not 0 < len(name.encode(errors="replace")) <= MAX_NAME_BYTES:
        raise UsageError(f"The name of an exploration takes 1 to {MAX_NAME_BYTES} bytes.")
    spelled = quote(name, safe=" ", errors="replace").replace(".", "%2E")
    return data_folder() / "explorations" / f"{spelled}.json"


def save(name: str, trail: list[Snapshot]) -> None:
    path = saved_path(name)
    data_folder().mkdir(0o700, parents=True, exist_ok=True)
    path.parent.mkdir(0o700, exist_ok=True)
    write_whole(path, json.dumps(saved_format.to_json(trail)))


def load(name: str) -> list[Snapshot]:
    if not (path := saved_path(name)).exists():
        others = ", ".join(saved_names())
        advice = f"The saved ones are: {others}." if others else "Save one in the app with S."
        raise AlphacutError(f"There is no exploration named {name}. {advice}")
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > saved_format.FORMAT:
            raise AlphacutError(
                f"The exploration {name} has format {record['format']}, and this alphacut reads up to "
                f"{saved_format.FORMAT}. Upgrade alphacut to open it."
            )
        return saved_format.from_json(record)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, UsageError) as error:
        raise AlphacutError(f"Cannot open {path}: it is damaged.") from error
