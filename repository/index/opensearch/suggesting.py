"""Asks the cluster's term suggester for the indexed terms that are close to a mistyped word."""

from repository.index.opensearch.cluster import Cluster
from repository.index.opensearch.terms import SHORT_WORD

_SAME_START = {1: 0, 2: 1}
"""How many of a word's first letters must be right, for each number of edits."""
_CANDIDATES = 10


def close_terms(cluster: Cluster, field: str, word: str, edits: int, tag: str = "") -> list[str]:
    """The commonest other terms within so many edits, among those with a tag. Some may be of deleted documents."""
    if len(word) > SHORT_WORD:
        return []
    term = {
        "field": field,
        "max_edits": edits,
        "prefix_length": len(tag) + _SAME_START[edits],
        "min_word_length": 1,
        "suggest_mode": "always",  # a word that the index has may still be a slip
        "max_term_freq": 2**31 - 1,
        "sort": "frequency",
        "size": _CANDIDATES,
    }
    found = cluster.search({"size": 0, "suggest": {"word": {"text": tag + word, "term": term}}})
    entries = found.get("suggest", {}).get("word", ())
    return [option["text"].removeprefix(tag) for entry in entries for option in entry["options"]]
