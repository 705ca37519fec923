"""How a document lies in an index that alphacut created.

Words are analysed here, not by the cluster, so that a query means what it does in the embedded index. Each is sent
as `form|stem`, which the index splits into two terms at one position: prefixes match the form, all else the stem.
"""

import hashlib
import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from repository.analysis.analyser import TITLE, analysed
from repository.documents import Document
from repository.queries import plain_value

LONGEST_WORD = 60  # the cluster cuts a token at 255 UTF-16 units
_LONGEST_PATH = 4000
_SEARCHED = {"type": "text", "analyzer": "forms_and_stems", "search_analyzer": "whitespace"}
_KEYWORD = {"type": "keyword"}
_MATCHED = {"type": "keyword", "doc_values": False}

SETTINGS = {
    "auto_expand_replicas": "0-1",
    "refresh_interval": "5s",
    "analysis": {
        "filter": {"apart": {"type": "pattern_capture", "preserve_original": False, "patterns": [r"(\|?[^|]+)"]}},
        "analyzer": {"forms_and_stems": {"tokenizer": "whitespace", "filter": ["apart"]}},
    },
}
MAPPINGS = {
    "dynamic": False,  # the title, text, html, names and words are kept, but not indexed
    "_source": {"excludes": ["in_title", "anywhere", "path", "sites"]},
    "properties": {
        "in_title": _SEARCHED,
        "anywhere": _SEARCHED,
        **dict.fromkeys(["key", "language"], _KEYWORD),
        **dict.fromkeys(["owner", "item", "name", "type", "date", "path", "sites"], _MATCHED),
        "fingerprint": {"type": "long", "index": False},
    },
}
DOCUMENT_FIELDS = ["key", "names", "title", "text", "html", "type", "language", "date"]


@dataclass(frozen=True)
class Record:
    fingerprint: str
    """Of all that the document holds."""
    fields: bytes
    """JSON, less the fields that depend on who saves it."""


def digest(*parts: str, size: int = 16) -> str:
    return hashlib.blake2b("\0".join(parts).encode("utf-8", "surrogatepass"), digest_size=size).hexdigest()


def prepare(documents: Sequence[Document]) -> list[Record]:
    """The slow part of saving, which a worker process does."""
    languages = [document.language for document in documents]
    titles = [""] * len(documents)
    texts: list[list[str]] = [[] for _ in documents]
    packed: list[list[bytes]] = [[] for _ in documents]
    for owners, analysis in analysed(documents):
        senses = zip(analysis.folded, analysis.stems, strict=True)
        tokens = np.array([form[:LONGEST_WORD] + stem_term(stem) for form, stem in senses], object)[
            analysis.senses
        ].tolist()
        bounds = analysis.tokens.bounds
        titled = np.concatenate(([0], np.cumsum(analysis.words["flags"] & TITLE > 0)))
        spans = zip(
            bounds.tolist(), (bounds[:-1] + np.diff(titled[bounds])).tolist(), bounds[1:].tolist(), strict=False
        )
        for owner, language, words, (start, middle, end) in zip(
            owners, analysis.languages, analysis.packed(), spans, strict=True
        ):
            languages[owner] = language
            titles[owner] += " ".join(tokens[start:middle])
            texts[owner].append(" ".join(tokens[middle:end]))
            packed[owner].append(words)
    return list(map(_record, documents, languages, titles, map(" ".join, texts), map(b"".join, packed)))


def stem_term(stem: str) -> str:
    return "|" + stem[:LONGEST_WORD]


def document_of(fields: dict[str, Any]) -> Document:
    own, location, source = json.loads(fields["names"])
    rest = (fields[name] for name in ("type", "language", "date", "html"))
    return Document(own, fields["title"], fields["text"], location, source, *rest)


def _record(document: Document, language: str, in_title: str, in_text: str, words: bytes) -> Record:
    fields: dict[str, Any] = {name: getattr(document, name) for name in ("title", "text", "html", "type", "date")}
    # As JSON within JSON, since a file's name need not be valid Unicode.
    fields |= {"names": json.dumps([document.id, document.location, document.source]), "language": language}
    fingerprint = digest(*fields.values(), size=7)
    fields |= {
        "fingerprint": int(fingerprint, 16),
        "name": digest(document.id),
        "words": b64encode(words).decode(),
        "in_title": in_title,
        "anywhere": [in_title, in_text],  # as two values, which no phrase spans
        "path": plain_value(document.location[:_LONGEST_PATH]),
        "sites": _sites(document.location[:_LONGEST_PATH]),
    }
    return Record(fingerprint, json.dumps(fields, ensure_ascii=False).encode(errors="replace"))


def _sites(location: str) -> list[str]:
    """The location under each domain that it lies in, with and without its port, for `site:` to be a prefix of."""
    host, _, path = location.lower().partition("://")[2].replace("?", "/?").partition("/")
    names = [name.split(".") for name in {host, host.rpartition(":")[0]} if name]
    return [f"{'.'.join(labels[start:])}/{path}" for labels in names for start in range(len(labels))]
