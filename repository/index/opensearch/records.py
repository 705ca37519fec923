"""Converts between a document and its record: the JSON that an index of alphacut's holds for it."""

import json
from base64 import b64decode, b64encode
from dataclasses import fields, replace

from repository.documents import Document, Entry, document_from_json, entry_of
from repository.fields import field_values
from repository.index.opensearch import terms
from repository.index.opensearch.analysing import AnalysedText
from repository.index.opensearch.cluster import Json
from repository.index.opensearch.schema import VERSION
from repository.logins import without_login
from repository.store.identities import first_uid

ENTRY_PARTS = ["key", "title", "attributes"]
DOCUMENT_PARTS = [*ENTRY_PARTS, "text", "html", "zones", "names", "type", "language", "date"]
"""The last four are for a record of format 1."""
_TEXTS = ("title", "text", "html")
_ATTRIBUTES = [each.name for each in fields(Document) if each.name not in (*_TEXTS, "zones", "tags", "note")]


def item_id(owner: str, location: str) -> str:
    """What ties a record to the file or page that it came from, on one machine."""
    return terms.digest(owner, location)


def index_action(
    document: Document, analysed: AnalysedText, owner: str, item: str, replacing: Json | None = None
) -> tuple[str, bytes]:
    """The document's `_id`, and the lines of a bulk request that save it.

    The `_id` comes from the item and the content, so saving twice is harmless. With `replacing`, a hit, the action
    overwrites that very version of the record, and is void if another writer has changed or deleted it since.
    """
    document = replace(document, language=analysed.language)
    record: Json = {name: getattr(document, name) for name in _TEXTS}
    # As JSON within JSON, since a file's name need not be valid Unicode.
    record["attributes"] = json.dumps({name: getattr(document, name) for name in _ATTRIBUTES})
    record["zones"] = json.dumps(document.zones)
    fingerprint = terms.digest(*record.values(), VERSION, size=7)
    target = {"_id": terms.digest(item, fingerprint)}
    if replacing:
        target = {"_id": replacing["_id"], "if_seq_no": replacing["_seq_no"]}
        target["if_primary_term"] = replacing["_primary_term"]
    record |= {"key": fingerprint + target["_id"], "fingerprint": int(fingerprint, 16), "version": VERSION}
    record |= {"owner": owner, "item": item, "words": b64encode(analysed.words).decode()}
    record |= _searched(document, analysed)
    lines = f"{json.dumps({'index': target})}\n{json.dumps(record, ensure_ascii=False)}\n"
    return target["_id"], lines.encode(errors="replace")


def document_of(record: Json) -> Document:
    """A record's document. The parts that were not fetched are left empty."""
    texts = {name: record.get(name, "") for name in _TEXTS}
    if "attributes" not in record:
        return _from_format_1(record, texts)
    return document_from_json(
        {**json.loads(record["attributes"]), **texts, "zones": json.loads(record.get("zones", "[]"))}
    )


def entry_from(record: Json) -> Entry:
    return entry_of(record["key"], document_of(record), b64decode(record.get("words", "")))


def _searched(document: Document, analysed: AnalysedText) -> Json:
    by_field = field_values(document)
    values = [(name, value) for name, own in by_field.items() for value in own]
    long_words = [(terms.LONG_WORDS, word) for word in analysed.long_words]
    return {
        "in_title": analysed.title,
        "anywhere": [analysed.title, analysed.text, *filter(None, analysed.extras)],
        "language": document.language,
        "field_names": list(by_field),
        "values": [terms.value_term(name, value) for name, value in values + long_words],
        "plain_values": [terms.plain_term(name, value) for name, value in values],
        "sites": terms.site_terms(document.location),
    }


def _from_format_1(record: Json, texts: dict[str, str]) -> Document:
    own_id, location, source = map(without_login, json.loads(record["names"]))
    about = {name: record[name] for name in ("type", "language", "date")}
    document = Document(
        own_id, without_login(texts["title"]), texts["text"], location, source, html=texts["html"], **about
    )
    return replace(document, uid=first_uid(document))
