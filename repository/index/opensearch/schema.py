"""The settings and mapping of an index that alphacut creates, and the metadata by which it knows one.

A later format may add to the mapping. It cannot change the rest, which OpenSearch fixes when it creates the index.
"""

from repository import analysis
from repository.errors import AlphacutError, check_format
from repository.index.opensearch.cluster import Cluster, Json
from repository.index.opensearch.link import IndexLink

FORMAT = 2
VERSION = f"{FORMAT}.{analysis.VERSION}"
"""Each document records this. One that has another is indexed again."""
SPLITTING_ANALYSER = "forms_and_stems"
"""Splits a token at each `|` into terms at one position."""

_TEXT = {"type": "text", "analyzer": SPLITTING_ANALYSER, "search_analyzer": "whitespace"}
_COUNTED = {"type": "keyword"}
_MATCHED = {"type": "keyword", "doc_values": False}
_PROPERTIES = {
    **dict.fromkeys(["in_title", "anywhere"], _TEXT),
    **dict.fromkeys(["key", "language", "version", "values", "field_names"], _COUNTED),
    **dict.fromkeys(["owner", "item", "plain_values", "sites"], _MATCHED),
    "fingerprint": {"type": "long", "index": False},
}
_NOT_STORED = ["in_title", "anywhere", "values", "field_names", "plain_values", "sites"]
_SETTINGS = {
    "auto_expand_replicas": "0-1",
    "refresh_interval": "5s",
    "analysis": {
        "filter": {"apart": {"type": "pattern_capture", "preserve_original": False, "patterns": [r"(\|?[^|]+)"]}},
        "analyzer": {SPLITTING_ANALYSER: {"tokenizer": "whitespace", "filter": ["apart"]}},
    },
}


def mapping(link: IndexLink) -> Json:
    """The part of the mapping that can be applied to an existing index."""
    metadata = {"format": FORMAT, "analyser": analysis.VERSION, "identity": link.identity}
    return {"properties": _PROPERTIES, "_meta": {"alphacut": metadata}}


def new_index(link: IndexLink, shards: int) -> Json:
    """The body of the request that creates the index. What the mapping does not name is stored, but not indexed."""
    return {
        "settings": {**_SETTINGS, "number_of_shards": shards},
        "mappings": {**mapping(link), "dynamic": False, "_source": {"excludes": _NOT_STORED}},
        "aliases": {link.write_alias: {}},
    }


def read_metadata(cluster: Cluster) -> Json:
    """alphacut's mark in the mapping, if there is one. Raises AlphacutError if a later release has upgraded it."""
    found = cluster.request("GET", f"{cluster.path}/_mapping")
    metadata = found.get(cluster.index, {}).get("mappings", {}).get("_meta", {}).get("alphacut")
    if not isinstance(metadata, dict):
        return {}
    check_format(metadata["format"], FORMAT, f"The index {cluster.index}")
    check_format(metadata.get("analyser", 1), analysis.VERSION, f"The analysed text of the index {cluster.index}")
    return metadata


def is_current(cluster: Cluster, link: IndexLink) -> bool:
    """Whether the index has this release's mapping. Raises AlphacutError unless it is the one that the link names."""
    metadata = read_metadata(cluster)
    if metadata.get("identity") != link.identity:
        raise AlphacutError(
            f"The index {link.index} is no longer the one that this collection was connected to, so it is left "
            "alone. Delete the collection, and connect it again."
        )
    return metadata == mapping(link)["_meta"]["alphacut"]
