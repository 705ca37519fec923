"""Keeps the grouping of a large result set in its collection's cache, until the collection changes."""

import hashlib
import json
import zipfile
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from clustering.closure import Closure
from repository.replacing import replacing
from search.methods import Hierarchy, Partition
from search.model import Layer
from search.options import Options
from search.query.result_reader import ResultReader
from search.spaces.space import SAMPLE, DuplicateMap, Name

_VERSION = 2  # raise it when the same documents would be grouped or named differently
_MAX_KEPT = 4


def load(path: Path) -> Layer | None:
    try:
        with path.open("rb") as stream, np.load(stream) as file:
            arrays = dict(file)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):  # a cache that cannot be read is made again
        return None
    facts = json.loads(arrays["facts"].item())
    hierarchy = None
    if "joins" in arrays:
        hierarchy = Hierarchy(Closure(arrays["order"], arrays["links"]), arrays["joins"], facts["alpha"])
    grid = facts["grid"] and tuple(facts["grid"])
    return Layer(
        np.arange(len(arrays["row_of"])),
        DuplicateMap(arrays["row_of"], arrays["indices"], int(arrays["sampled"])),
        Partition(arrays["memberships"], arrays["homes"], arrays["positions"], grid, hierarchy),
        arrays["points"],
        names={key: Name(label, tuple(terms)) for key, (label, terms) in facts["names"].items()},
    )


def keep(path: Path, layer: Layer) -> None:
    partition, hierarchy = layer.partition, layer.partition.hierarchy
    names = {key: astuple(name) for key, name in layer.names.items()}
    arrays = {
        **vars(layer.duplicates),
        **({"joins": hierarchy.joins, **vars(hierarchy.closure)} if hierarchy else {}),
        "memberships": partition.memberships,
        "homes": partition.homes,
        "positions": partition.positions,
        "points": layer.points,
        "facts": json.dumps({"names": names, "grid": partition.grid, "alpha": hierarchy and hierarchy.alpha}),
    }
    with suppress(OSError):  # a full disk only costs time
        with replacing(path) as stream:
            np.savez(stream, **arrays)
        for old in sorted(path.parent.glob("overview-*.npz"), key=lambda file: file.stat().st_mtime)[:-_MAX_KEPT]:
            old.unlink()


def path_for(reader: ResultReader, options: Options) -> Path | None:
    """None for a result set that is quick to group, or in no collection."""
    results = reader.results
    if reader.collection is None or len(results) <= SAMPLE:
        return None
    about = _VERSION, reader.collection.revision(), results.parsed, replace(options, alpha=None)
    digest = hashlib.blake2b(ascii(about).encode(), digest_size=12)
    digest.update("\0".join([entry.key for entry in results.entries]).encode(errors="replace"))
    return reader.collection.cache / f"overview-{digest.hexdigest()}.npz"
