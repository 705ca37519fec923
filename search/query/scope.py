"""Answers the parser's questions about a collection, and turns `like:`, `thread:`, `tag:` and people into queries."""

import re
from functools import cached_property

from repository.analysis.tokens import folded_words
from repository.collection import Collection
from repository.documents import Entry
from repository.queries import Filter, OneOf, Phrase, Query
from search.people import is_people_field, people_of
from search.query.clauses import any_of
from search.query.expansion import more_like
from search.query.identifiers import find_entry
from search.query.parser import Scope
from search.query.threads import thread_of

_ALWAYS_FIELDS = ("author", "to", "tag", "thread", "like")
_DOCUMENTS_READ = 10  # to see whether any writes a text letter for letter


class CollectionScope(Scope):
    """For parsing one query."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self.thread: list[str] = []
        """The keys of the conversations that the query names, in reading order."""
        self.liked: list[str] = []
        """The keys of the documents that `like:` names."""

    def has_field(self, name: str) -> bool:
        return super().has_field(name) or name in _ALWAYS_FIELDS or name in self._field_names

    def filter(self, field: str, value: str, exact: bool) -> Query:
        if field == "like":
            entry = find_entry(self._collection, value)
            self.liked.append(entry.key)
            return more_like(self._collection, entry)
        if field == "thread":
            keys = [item.entry.key for item in thread_of(self._collection, self._in_thread(value))]
            self.thread += keys
            return OneOf("key", tuple(keys))
        if field == "tag":
            marks = self._collection.marks
            return OneOf("uid", tuple(marks.everything() if value == "*" and not exact else marks.tagged(value)))
        if is_people_field(field):
            return self._person(Filter(field, value), exact)
        return super().filter(field, value, exact)

    def is_written(self, text: str) -> bool:
        keys = self._collection.match(Phrase(tuple(folded_words(text))), _DOCUMENTS_READ).keys
        literal = re.compile(r"\s+".join(map(re.escape, text.split())) + r"(?!\w)")
        return any(literal.search(each.title) or literal.search(each.text) for each in self._collection.documents(keys))

    @cached_property
    def _field_names(self) -> set[str]:
        return self._collection.field_names()

    def _in_thread(self, name: str) -> Entry:
        """The document with a name or, for a value of the field `thread`, a message that has it."""
        keys = self._collection.match(OneOf("thread", (name.strip("<>"),)), 1).keys
        return next(iter(self._collection.entries(keys, words=False)), None) or find_entry(self._collection, name)

    def _person(self, condition: Filter, exact: bool) -> Query:
        """Widens a filter on people to every spelling of each person that it matches."""
        shown = people_of(self._collection, condition.field)
        if exact:
            person = shown.get(condition.value)
            return OneOf(condition.field, tuple(each for each in shown if shown[each] == person) or (condition.value,))
        found = set(filter(condition.holds, shown))
        people = {shown[spelling] for spelling in found}
        others = tuple(spelling for spelling in shown if shown[spelling] in people and spelling not in found)
        return any_of(condition, OneOf(condition.field, others)) if others else condition
