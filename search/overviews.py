"""Keeps the grouping of a large result set in its collection's cache, until the collection changes."""

import json
from dataclasses import astuple, replace

import numpy as np

from clustering.alpha_cut import Hierarchy
from clustering.closure import Closure
from search.cache import CacheFile, cache_file
from search.groups import Name, Sentence
from search.methods import Partition
from search.model import Layer
from search.options import Options
from search.query.result_reader import ResultReader
from search.spaces.space import SAMPLE, DuplicateMap

_VERSION = 15  # raise it when the same documents would be grouped or named differently
_MAX_KEPT = 4


def file_for(reader: ResultReader, options: Options) -> CacheFile | None:
    """None for a result set that is quick to group, or in no collection."""
    results = reader.results
    if reader.collection is None or len(results) <= SAMPLE:
        return None
    from search.features.embedding import vectors_revision

    about = ascii((_VERSION, results.parsed, replace(options, alpha=None), vectors_revision(reader.collection)))
    return cache_file(reader.collection, "overview", about, *results.keys)


def load(file: CacheFile) -> Layer | None:
    if (arrays := file.load()) is None:
        return None
    facts = json.loads(arrays["facts"].item())
    hierarchy = Hierarchy(Closure(arrays["order"], arrays["links"]), arrays["joins"]) if "joins" in arrays else None
    grid = facts["grid"] and tuple(facts["grid"])
    return Layer(
        np.arange(len(arrays["row_of"])),
        DuplicateMap(arrays["row_of"], arrays["indices"], int(arrays["sampled"])),
        Partition(arrays["memberships"], arrays["labels"], arrays["positions"], grid, hierarchy, facts["alpha"]),
        arrays["points"],
        names={tuple(cut): [Name(label, tuple(terms)) for label, terms in names] for cut, names in facts["names"]},
        sentences={tuple(key): found and Sentence(*found) for key, found in facts["sentences"]},
    )


def keep(file: CacheFile, layer: Layer) -> None:
    partition, hierarchy = layer.partition, layer.partition.hierarchy
    names = [(cut, [astuple(name) for name in names]) for cut, names in layer.names.items()]
    sentences = [(key, found and astuple(found)) for key, found in layer.sentences.items()]
    arrays = {
        **vars(layer.duplicates),
        **({"joins": hierarchy.joins, **vars(hierarchy.closure)} if hierarchy else {}),
        "memberships": partition.memberships,
        "labels": partition.labels,
        "positions": partition.positions,
        "points": layer.points,
        "facts": json.dumps({"names": names, "sentences": sentences, "grid": partition.grid, "alpha": partition.alpha}),
    }
    file.keep(arrays, _MAX_KEPT)
