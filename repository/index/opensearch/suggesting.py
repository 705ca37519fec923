"""Asks the cluster's term suggester for the indexed words that are close to a mistyped one."""

from collections.abc import Sequence

from repository.index.opensearch.cluster import Cluster
from repository.index.opensearch.terms import SHORT_WORD

_MIN_LETTERS = {1: 3, 2: 6}
"""How long a word must be for each number of edits."""
_SAME_START = {1: 0, 2: 2}
"""How many of its first letters must then be right."""
_CANDIDATES = 10


def close_words(cluster: Cluster, vocabularies: Sequence[tuple[str, str]], word: str, edits: int) -> list[str]:
    """The commonest other words within so many edits. A vocabulary is a field, and the tag that starts its words.

    Some may be left over from deleted documents.
    """
    if not _MIN_LETTERS[edits] <= len(word) <= SHORT_WORD:
        return []
    options = {"analyzer": "keyword", "suggest_mode": "always", "sort": "frequency", "size": _CANDIDATES}
    options |= {"max_edits": edits, "min_word_length": 1, "max_term_freq": 2**31 - 1}
    suggesters = {
        str(number): {
            "text": tag + word,
            "term": {"field": field, "prefix_length": len(tag) + _SAME_START[edits], **options},
        }
        for number, (field, tag) in enumerate(vocabularies)
    }
    found = cluster.search({"size": 0, "suggest": suggesters}).get("suggest", {})
    return sorted(
        {
            option["text"].removeprefix(tag)
            for number, (_, tag) in enumerate(vocabularies)
            for entry in found.get(str(number), ())
            for option in entry["options"]
        }
    )
