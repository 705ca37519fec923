"""The Whoosh codec of our segments, through which Whoosh's own readers, matchers and tools read them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import fields
from whoosh.analysis import SimpleAnalyzer
from whoosh.codec import base
from whoosh.filedb.filestore import FileStorage
from whoosh.index import TOC
from whoosh.matching import ListMatcher
from whoosh.reading import TermInfo, TermNotFound

from repository.index.whoosh.batch import FIELDS
from repository.index.whoosh.files import INDEX_NAME, segment_file
from repository.index.whoosh.segment_data import SegmentData

VALUES = "fields"
"""The Whoosh field whose terms are the values of the documents' fields, as `author:Ada Lovelace`."""


def schema() -> fields.Schema:
    words = {name: fields.TEXT(analyzer=SimpleAnalyzer()) for name in FIELDS}
    return fields.Schema(**words, **{VALUES: fields.ID()}, id=fields.STORED(), number=fields.STORED())


def write_contents(folder: Path, segments: Sequence["ArraySegment"], generation: int) -> None:
    """Writes the table of contents, by which `whoosh.index.open_dir` finds the segments."""
    TOC(schema(), list(segments), generation).write(FileStorage(str(folder)), INDEX_NAME)


class ArraySegment(base.Segment):
    def __init__(self, name: str, count: int, deleted: Iterable[int] = ()) -> None:
        self.indexname, self.segid = INDEX_NAME, name
        self._count, self._deleted = count, frozenset(deleted)

    def codec(self) -> "ArrayCodec":
        return ArrayCodec()

    def doc_count_all(self) -> int:
        return self._count

    def deleted_count(self) -> int:
        return len(self._deleted)

    def deleted_docs(self) -> frozenset[int]:
        return self._deleted

    def is_deleted(self, docnum: int) -> bool:
        return docnum in self._deleted


class ArrayCodec(base.Codec):
    """Of one segment. It only reads: `inversion` writes a whole segment at once."""

    def __init__(self, data: SegmentData | None = None) -> None:
        self.data = data

    def terms_reader(self, storage: FileStorage, segment: ArraySegment) -> "_Terms":
        return _Terms(self._opened(storage, segment))

    def per_document_reader(self, storage: FileStorage, segment: ArraySegment) -> "_Documents":
        return _Documents(self._opened(storage, segment), segment)

    def _opened(self, storage: FileStorage, segment: ArraySegment) -> SegmentData:
        if self.data is None:
            self.data = SegmentData.open(segment_file(Path(storage.folder), segment.segid))
        return self.data


class _Terms(base.TermsReader):
    """Whoosh gives and takes terms as UTF-8."""

    def __init__(self, data: SegmentData) -> None:
        self._data = data

    def indexed_field_names(self) -> list[str]:
        return sorted([*FIELDS, VALUES])

    def __contains__(self, term: tuple[str, bytes]) -> bool:
        return len(self._find(*term)) > 0

    def cursor(self, fieldname: str, fieldobj: fields.FieldType) -> "_Cursor":
        return _Cursor(self, fieldname)

    def terms(self) -> Iterator[tuple[str, bytes]]:
        return self.terms_from("", b"")

    def terms_from(self, fieldname: str, prefix: bytes) -> Iterator[tuple[str, bytes]]:
        for name in self.indexed_field_names():
            if name >= fieldname:
                yield from (
                    (name, text) for text in self.texts_from(name, prefix.decode() if name == fieldname else "")
                )

    def texts_from(self, fieldname: str, start: str) -> Iterator[bytes]:
        data = self._data
        if fieldname == VALUES:
            return map(data.values.__getitem__, range(data.values.starting(start).start, len(data.values)))
        terms = self._terms_in(fieldname, range(data.words.starting(start).start, len(data.words)))
        return map(data.words.__getitem__, data.words_and_fields(terms)[0].tolist())

    def items(self) -> Iterator[tuple[tuple[str, bytes], TermInfo]]:
        return self.items_from("", b"")

    def items_from(self, fieldname: str, prefix: bytes) -> Iterator[tuple[tuple[str, bytes], TermInfo]]:
        return ((term, self.term_info(*term)) for term in self.terms_from(fieldname, prefix))

    def term_info(self, fieldname: str, text: bytes) -> TermInfo:
        docs, counts = self._postings(fieldname, text)
        lengths = counts if fieldname == VALUES else self._data.sizes[docs, FIELDS.index(fieldname)]
        figures = counts.sum(), len(docs), lengths.min(), lengths.max(), counts.max(), docs[0], docs[-1]
        return TermInfo(*map(int, figures))

    def matcher(self, fieldname: str, text: bytes, format_: Any, scorer: Any = None) -> ListMatcher:
        if not len(terms := self._find(fieldname, text)):
            raise TermNotFound(f"{fieldname}:{text!r}")
        docs, counts = self._postings(fieldname, text)
        values = None
        if fieldname != VALUES:
            positions = self._data.read("positions", terms)
            values = [format_.encode(own.tolist()) for own in np.split(positions, np.cumsum(counts[:-1]))]
        info = self.term_info(fieldname, text)
        return ListMatcher(
            docs.tolist(), counts.tolist(), values, format_, scorer, term=(fieldname, text), terminfo=info
        )

    def _find(self, fieldname: str, text: bytes) -> np.ndarray:
        """The term's number or, in VALUES, its ordinal. Empty if the segment lacks it."""
        data, term = self._data, text.decode("utf-8", "surrogatepass")
        if fieldname in FIELDS:
            return self._terms_in(fieldname, data.words.exactly(term))
        return np.array(data.values.exactly(term) if fieldname == VALUES else ())

    def _terms_in(self, fieldname: str, words: range) -> np.ndarray:
        terms = np.arange(*self._data.first_terms(np.array([words.start, words.stop])))
        return terms[self._data.words_and_fields(terms)[1] == FIELDS.index(fieldname)]

    def _postings(self, fieldname: str, text: bytes) -> tuple[np.ndarray, np.ndarray]:
        if not len(terms := self._find(fieldname, text)):
            raise KeyError(text)
        if fieldname == VALUES:
            docs, _ = self._data.value_postings(range(terms[0], terms[0] + 1))
            return docs, np.ones_like(docs)
        return self._data.read("docs", terms), self._data.read("counts", terms)


class _Cursor(base.FieldCursor):
    """Steps through a field's terms, for Whoosh's fuzzy queries."""

    def __init__(self, terms: _Terms, fieldname: str) -> None:
        self._terms, self._fieldname = terms, fieldname
        self.first()

    def first(self) -> str | None:
        return self.find("")

    def find(self, string: str) -> str | None:
        self._ahead = self._terms.texts_from(self._fieldname, string)
        return self.next()

    def next(self) -> str | None:
        self._text = next(map(bytes.decode, self._ahead), None)
        return self._text

    def text(self) -> str | None:
        return self._text


class _Documents(base.PerDocumentReader):
    def __init__(self, data: SegmentData, segment: ArraySegment) -> None:
        self._data = data
        self.doc_count, self.doc_count_all = segment.doc_count, segment.doc_count_all
        self.has_deletions, self.is_deleted = segment.has_deletions, segment.is_deleted
        self.deleted_docs = segment.deleted_docs

    def doc_field_length(self, docnum: int, fieldname: str, default: int = 0) -> int:
        return int(self._sizes(fieldname)[docnum]) or default

    def field_length(self, fieldname: str) -> int:
        return int(self._sizes(fieldname).sum())

    def min_field_length(self, fieldname: str) -> int:
        return int(self._sizes(fieldname).min())

    def max_field_length(self, fieldname: str) -> int:
        return int(self._sizes(fieldname).max())

    def stored_fields(self, docnum: int) -> dict[str, object]:
        return {"id": self._ids.get(docnum, ""), "number": self._data.numbers.item(docnum)}

    def _sizes(self, fieldname: str) -> np.ndarray:
        return self._data.sizes[:, FIELDS.index(fieldname)] if fieldname in FIELDS else np.zeros(len(self._data))

    @cached_property
    def _ids(self) -> dict[int, str]:
        ordinals, ids = self._data.values_of("id")
        docs, places = self._data.value_postings(ordinals)
        return {doc: ids[place] for doc, place in zip(docs.tolist(), places.tolist(), strict=True)}
