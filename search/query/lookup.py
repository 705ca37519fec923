"""Looks a typed query up in a collection, and says what was changed or why nothing matches."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from repository.analysis.tokens import folded_words
from repository.collection import Collection
from repository.counting import counted
from repository.queries import EVERYTHING
from search.query import spelling
from search.query.by_meaning import real_words, with_meaning
from search.query.clauses import Clauses
from search.query.lazy_entries import LazyEntries
from search.query.parser import ParsedQuery, parse_query
from search.query.ranking import Ranker, Ranking
from search.query.result_set import ResultSet, chronological, held_entries
from search.query.scope import CollectionScope
from search.query.stop_words import with_optional_stop_words
from search.query.unspaced import with_unspaced_words_apart

if TYPE_CHECKING:
    from search.embeddings.meaning import Meaning

_MIN_LAZY = 2_000  # fewer entries are all used anyway
Sort = Literal["relevance", "date"]


def look_up(
    collection: Collection,
    text: str,
    limit: int | None,
    *,
    prefix_last: bool = False,
    exact: bool = False,
    sort: Sort = "relevance",
    complete: bool = False,
    lazy: bool = False,
) -> ResultSet:
    """The best `limit` matches, or all of them. With none, the last of `notes` is the message to show.

    `exact` requires every word, corrects none, and leaves their meaning aside. `complete` is for a plain list: it fills
    the limit even with documents that match only in their boilerplate. `lazy` is for a caller that keeps the
    collection open, and may use few of very many entries.
    """
    scope = CollectionScope(collection)
    parsed = parse_query(text, scope, prefix_last=prefix_last)
    clauses, corrected = (parsed.clauses, None) if exact else _forgiven(collection, parsed, scope, prefix_last)
    ranker = Ranker(collection, clauses, not exact, complete or limit is None, newest=sort == "date")

    def rank(meaning: "Meaning | None") -> Ranking:
        return replace(ranker, meaning=meaning).rank(None if scope.thread else limit, quick=prefix_last)

    ranking, notes = with_meaning(collection, () if exact else (parsed.clauses, clauses), scope.liked, rank)
    notes = [*parsed.notes, *notes]
    missing = ranker.missing(ranking.keys[len(ranking.keys) - ranking.partial :])

    results = ResultSet(
        text,
        clauses.query,
        ranking.total,
        LazyEntries(collection, ranking.keys),
        ranking.scores,
        notes=(*notes, *_notes(ranking, corrected)),
        corrected=corrected,
        held_back=ranking.held_back,
    )
    if lazy and len(results) > _MIN_LAZY and sort == "relevance" and not (scope.thread or missing):
        return results

    entries = held_entries(collection, ranking.keys)
    if sort == "date":
        entries.sort(key=lambda entry: (entry.key not in missing, chronological(entry)), reverse=True)
    elif scope.thread:
        place = {key: at for at, key in enumerate(scope.thread)}
        entries.sort(key=lambda entry: (entry.key in missing, place.get(entry.key, len(place))))
    entries = entries[:limit]
    score = dict(zip(ranking.keys, ranking.scores, strict=True))
    results = replace(
        results,
        entries=entries,
        scores=[score[entry.key] for entry in entries],
        missing={entry.key: missing[entry.key] for entry in entries[-ranking.partial :] if entry.key in missing},
    )
    if entries:
        return results
    return replace(results, notes=(*notes, _why_nothing(collection, parsed, scope, prefix_last)), corrected=None)


def _forgiven(
    collection: Collection, parsed: ParsedQuery, scope: CollectionScope, prefix_last: bool
) -> tuple[Clauses, str | None]:
    """The clauses with stop words optional and slips corrected, and the corrected text if there were any."""

    def loosened(parsed: ParsedQuery) -> Clauses:
        return with_optional_stop_words(collection, with_unspaced_words_apart(collection, parsed.clauses))

    clauses = loosened(parsed)
    corrections = spelling.corrections(collection, parsed, clauses)
    for word in real_words(collection, corrections) if corrections else ():
        del corrections[word]
    if not corrections:
        return clauses, None
    corrected = spelling.respelled(parsed, corrections, quotes=False)
    clauses = loosened(parse_query(corrected, scope, prefix_last=prefix_last))
    return spelling.keeping_typed_words(clauses, corrections), corrected.strip()


def _notes(ranking: Ranking, corrected: str | None) -> list[str]:
    notes = [f"Corrected to: {corrected}"] if corrected else []
    if ranking.partial and not ranking.total:
        notes.append("No document has all of the words.")
    if ranking.held_back:
        notes.append(f"Left out {counted(ranking.held_back, 'document')} found only by a menu, a footer or the like.")
    return notes


def _why_nothing(collection: Collection, parsed: ParsedQuery, scope: CollectionScope, prefix_last: bool) -> str:
    if not collection.count(EVERYTHING):
        return f"The collection {collection.name} is empty. Fill it with: alphacut add PATH"
    note = f"No document matches {parsed.text.strip()}."
    better = spelling.respelled(parsed, spelling.suggestions(collection, parsed.clauses), quotes=True)
    query = parse_query(better, scope, prefix_last=prefix_last).clauses.query
    if better != parsed.text and collection.count(query):
        return f"{note} Did you mean: {better.strip()}"
    if (unquoted := _unquoted(parsed)) != parsed.text:
        looser = look_up(collection, unquoted, 1)
        return f"{note} Try it without the quotes." if len(looser) and not looser.corrected else note
    return note


def _unquoted(parsed: ParsedQuery) -> str:
    """The query's text with its quoted phrases as plain words. Filters and exclusions stay as they were."""
    text = parsed.text
    for lexeme in reversed(parsed.lexemes):
        if lexeme.kind == "quoted" and not (lexeme.field or lexeme.excluded):
            words = " ".join(folded_words(lexeme.value))
            text = f"{text[: lexeme.start - 1]} {words} {text[lexeme.end + len(lexeme.closing) :]}"
    return text
