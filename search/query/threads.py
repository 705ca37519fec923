"""Puts messages together in conversations, by their references or else by their subject."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from repository.analysis.tokens import folded_words
from repository.collection import Collection
from repository.documents import Entry
from repository.queries import And, Filter, OneOf, Or, Phrase
from search.disjoint_sets import DisjointSets
from search.query.identifiers import matching_entries
from search.query.result_reader import ResultReader
from search.query.result_set import chronological

_MESSAGE = "email"
_LIST_TAG = r"\[[^\]]{1,40}\]"
_REPLY_WORD = r"(?:re|aw|sv|vs|antw|odp|res|rif|ynt|fwd?|wg|rv|tr|enc|回复|回覆|答复|转发)\s*(?:[\[(]\d+[\])])?\s*[:：]"
_PREFIXES = re.compile(rf"(?:\s*(?:{_LIST_TAG}|({_REPLY_WORD})))*\s*", re.IGNORECASE)
_MAX_ROUNDS = 10  # of following links to more messages. Where clients keep their references, two are enough


@dataclass(frozen=True)
class ThreadItem:
    entry: Entry
    depth: int
    """0 for a message that answers none of the others. An attachment is one deeper than what holds it."""
    is_attachment: bool


def conversation(reader: ResultReader, index: int) -> list[ThreadItem]:
    """The conversation of one of some results, from their whole collection if they have one."""
    entry = reader.results.entries[index]
    if reader.collection is not None:
        return thread_of(reader.collection, entry)
    return _thread_among(reader.results.entries, entry)


def thread_of(collection: Collection, entry: Entry) -> list[ThreadItem]:
    """The messages in the order in which they were sent, each followed by its attachments."""
    related = {entry.key: entry}
    fresh = [entry]
    for _ in range(_MAX_ROUNDS):
        found = matching_entries(collection, _neighbours(fresh))
        if not (fresh := [each for each in found if each.key not in related]):
            break
        related.update((each.key, each) for each in fresh)
        # A namesake that turns out to be in another thread is not followed.
        own = {item.entry.key for item in _thread_among(list(related.values()), entry)}
        if not (fresh := [each for each in fresh if each.key in own]):
            break
    return _thread_among(list(related.values()), entry)


def thread_keys(entries: Sequence[Entry]) -> list[str]:
    """For each entry, the key of the first entry in its conversation. What is in none has its own."""
    threads = DisjointSets()  # of entries' positions and message ids
    position = {entry.id: at for at, entry in enumerate(entries)}
    latest: dict[str, int] = {}  # by subject
    subjects = [split_subject(entry.title) for entry in entries]
    for at in sorted(range(len(entries)), key=lambda at: (chronological(entries[at]), subjects[at][1])):
        entry = entries[at]
        links: list[object] = [*_message_ids(entry)]
        if entry.parent in position:
            links.append(position[entry.parent])
        if entry.type == _MESSAGE:
            subject, is_reply = subjects[at]
            if is_reply and subject in latest and not entry.fields.get("references"):
                links.append(latest[subject])
            if subject:
                latest[subject] = at
        for link in links:
            threads.join(link, at)
    first: dict[object, str] = {}
    return [first.setdefault(threads.root(at), entry.key) for at, entry in enumerate(entries)]


def _thread_among(entries: Sequence[Entry], entry: Entry) -> list[ThreadItem]:
    keys = dict(zip((each.key for each in entries), thread_keys(entries), strict=True))
    members = sorted((each for each in entries if keys[each.key] == keys[entry.key]), key=_reading_order)
    ids = {each.id for each in members}
    attachments = defaultdict(list)
    for each in members:
        attachments[each.parent if each.parent in ids and each.parent != each.id else None].append(each)

    def with_attachments(holder: Entry, depth: int, is_attachment: bool) -> list[ThreadItem]:
        inside = (with_attachments(each, depth + 1, True) for each in attachments.pop(holder.id, ()))
        return [ThreadItem(holder, depth, is_attachment), *(item for items in inside for item in items)]

    items: list[ThreadItem] = []
    depths: dict[str, int] = {}
    for message in attachments.pop(None, ()):
        answered = [depths[each] for each in message.fields.get("references", ()) if each in depths]
        depth = answered[-1] + 1 if answered else min(len(items), 1)
        depths.update(dict.fromkeys(message.fields.get("message_id", ()), depth))
        items += with_attachments(message, depth, False)
    return items


def _reading_order(entry: Entry) -> tuple[object, ...]:
    return chronological(entry), len(entry.fields.get("references", ())), split_subject(entry.title)[1], entry.id


def _neighbours(entries: Sequence[Entry]) -> Or:
    """The documents that may be in one conversation with these: by a message id, by holding, or by subject."""
    ids = tuple(dict.fromkeys(each for entry in entries for each in _message_ids(entry)))
    subjects = {tuple(folded_words(split_subject(entry.title)[0])) for entry in entries if entry.type == _MESSAGE}
    return Or(
        (
            OneOf("message_id", ids),
            OneOf("references", ids),
            OneOf("parent", tuple(entry.id for entry in entries)),
            OneOf("id", tuple(entry.parent for entry in entries if entry.parent)),
            *(And((Phrase(words, in_title=True), Filter("type", _MESSAGE))) for words in sorted(subjects) if words),
        )
    )


def _message_ids(entry: Entry) -> tuple[str, ...]:
    return *entry.fields.get("message_id", ()), *entry.fields.get("references", ())


def split_subject(title: str) -> tuple[str, bool]:
    """The subject without "Re:" and list tags, and whether it had a "Re:" or the like."""
    prefixes = _PREFIXES.match(title)
    assert prefixes is not None
    return " ".join(title[prefixes.end() :].casefold().split()), bool(prefixes[1])


def bare_subject(title: str) -> str:
    """The subject as it was written, without "Re:" and list tags."""
    return _PREFIXES.sub("", title, count=1)
