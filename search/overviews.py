"""Keeps the grouping of a large result set in its collection's cache, until the collection changes."""

import hashlib
import io
import json
import zlib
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

_VERSION = 3  # raise it when the same documents would be grouped or named differently
_MAX_KEPT = 4
_DIGEST_SIZE = 4


def load(path: Path) -> Layer | None:
    """None if the file is missing, or differs in any way from what was written."""
    try:
        digest, data = (whole := path.read_bytes())[:_DIGEST_SIZE], memoryview(whole)[_DIGEST_SIZE:]
    except OSError:
        return None
    if digest != _digest(path, data):
        return None
    with np.load(io.BytesIO(data)) as file:
        arrays = dict(file)
    facts = json.loads(arrays["facts"].item())
    hierarchy = None
    if "joins" in arrays:
        hierarchy = Hierarchy(Closure(arrays["order"], arrays["links"]), arrays["joins"], facts["alpha"])
    grid = facts["grid"] and tuple(facts["grid"])
    return Layer(
        np.arange(len(arrays["row_of"])),
        DuplicateMap(arrays["row_of"], arrays["indices"], int(arrays["sampled"])),
        Partition(arrays["memberships"], arrays["labels"], arrays["positions"], grid, hierarchy),
        arrays["points"],
        names={tuple(cut): [Name(label, tuple(terms)) for label, terms in names] for cut, names in facts["names"]},
    )


def keep(path: Path, layer: Layer) -> None:
    partition, hierarchy = layer.partition, layer.partition.hierarchy
    names = [(cut, [astuple(name) for name in names]) for cut, names in layer.names.items()]
    arrays = {
        **vars(layer.duplicates),
        **({"joins": hierarchy.joins, **vars(hierarchy.closure)} if hierarchy else {}),
        "memberships": partition.memberships,
        "labels": partition.labels,
        "positions": partition.positions,
        "points": layer.points,
        "facts": json.dumps({"names": names, "grid": partition.grid, "alpha": hierarchy and hierarchy.alpha}),
    }
    np.savez(packed := io.BytesIO(), **arrays)
    with suppress(OSError):  # a full or read-only disk only costs time
        with replacing(path) as stream:
            stream.writelines((_digest(path, packed.getbuffer()), packed.getbuffer()))
        for old in sorted(path.parent.glob("overview-*"), key=lambda file: file.stat().st_mtime)[:-_MAX_KEPT]:
            old.unlink()


def path_for(reader: ResultReader, options: Options) -> Path | None:
    """None for a result set that is quick to group, or in no collection."""
    results = reader.results
    if reader.collection is None or len(results) <= SAMPLE:
        return None
    about = _VERSION, reader.collection.revision(), results.parsed, replace(options, alpha=None)
    digest = hashlib.blake2b(ascii(about).encode(), digest_size=12)
    digest.update("\0".join([entry.key for entry in results.entries]).encode(errors="replace"))
    return reader.collection.cache / f"overview-{digest.hexdigest()}"


def _digest(path: Path, data: memoryview) -> bytes:
    """A checksum of a file's contents and name, so that another overview's file does not pass for it."""
    return zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(_DIGEST_SIZE)
