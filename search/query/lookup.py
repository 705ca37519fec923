"""Looks a typed query up in a collection, and says why when nothing matches."""

from dataclasses import replace

from repository.collection import Collection
from repository.queries import EVERYTHING, Phrase, Query
from search.query.parser import parse, respelled, wanted_phrases
from search.query.result_set import ResultSet, results_of_matches

_MAX_CORRECTED = 8


def look_up(collection: Collection, text: str, limit: int | None, *, prefix_last: bool = False) -> ResultSet:
    """The best `limit` matches, or all of them. With none, `notes` holds the message to show."""
    parsed = parse(text, prefix_last=prefix_last)
    results = results_of_matches(collection, text, parsed, limit)
    if results.total:
        return results
    if not collection.match(EVERYTHING, 1).total:
        return replace(results, notes=(f"The collection {collection.name} is empty. Fill it with: alphacut add PATH",))
    note = f"No document matches {text.strip()}."
    better = _corrected(collection, text, parsed)
    if better != text and collection.match(parse(better, prefix_last=prefix_last), 1).total:
        note += f" Did you mean: {better.strip()}"
    return replace(results, notes=(note,))


def _corrected(collection: Collection, text: str, parsed: Query) -> str:
    words = dict.fromkeys(word for phrase in wanted_phrases(parsed) for word in phrase.words)
    missing = [word for word in words if not collection.match(Phrase((word,)), 1).total]
    return respelled(text, {word: collection.suggest(word) or word for word in missing[:_MAX_CORRECTED]})
