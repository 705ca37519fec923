"""Analysed documents, in the form from which a segment is written and to which one is read back for a merge."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from repository.analysis import analyser
from repository.analysis.extra_words import analysed_with_extras
from repository.documents import Document
from repository.fields import field_values
from repository.index.whoosh.lexicon import as_term

TITLE, TEXT, NAME, PARTS = range(4)
FIELDS = ("title", "text", "name", "parts")
"""The fields of words. `name` has the file's name and the searched fields, and `parts` the words inside words."""


@dataclass(frozen=True)
class Batch:
    """A sense is a folded word in one language. The tokens run through the documents, and in each through FIELDS."""

    words: list[str]
    """Each sense's word."""
    stem_hashes: np.ndarray
    """Each sense's `WORD["term"]`."""
    senses: np.ndarray
    """Each token's sense."""
    flags: np.ndarray
    sizes: np.ndarray
    """Documents × FIELDS: how many tokens."""
    languages: list[str]
    """Each document's."""
    order: np.ndarray
    """A hash of each document, by which equal scores rank whatever the history of changes."""
    numbers: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    """Each document's number in the store, ascending."""
    values: list[list[str]] = field(default_factory=list)
    """Each document's fields, as terms `name:value`."""

    def stored_as(self, numbers: Sequence[int], uids: Sequence[str]) -> "Batch":
        """With what is known once the documents are in the store."""
        values = [[*own, as_term(f"uid:{uid}")] if uid else own for own, uid in zip(self.values, uids, strict=True)]
        return replace(self, numbers=np.array(numbers, np.int64), values=values)


def analysed_batch(documents: Sequence[Document]) -> Batch:
    words: list[str] = []
    languages = [document.language for document in documents]
    checksums = [0] * len(documents)
    empty = np.zeros(0, np.uint32)
    stem_hashes, senses, flags, cells = [empty], [empty], [empty.astype(np.uint16)], [empty]
    for doc_ids, analysis, is_extra in analysed_with_extras(documents):
        stem_hashes.append(analysis.stem_hashes)
        senses.append((analysis.senses + len(words)).astype(np.uint32))
        words += analysis.folded
        flags.append(analysis.words["flags"].copy())
        first_cells = np.array(doc_ids, np.uint32) * len(FIELDS) + (NAME if is_extra else TITLE)
        cells.append(np.repeat(first_cells, np.diff(analysis.tokens.bounds)) + (flags[-1] & analyser.TITLE == 0))
        if not is_extra:
            forms = np.split(analysis.words["form"].copy(), analysis.tokens.bounds[1:-1])
            for doc_id, language, own in zip(doc_ids, analysis.languages, forms, strict=True):
                languages[doc_id], checksums[doc_id] = language, zlib.crc32(own.data, checksums[doc_id])
    cell_of = np.concatenate(cells)
    in_order = np.argsort(cell_of, kind="stable")
    sizes = np.bincount(cell_of, minlength=len(documents) * len(FIELDS)).reshape(-1, len(FIELDS))
    ids = (zlib.crc32(document.id.encode("utf-8", "surrogatepass")) for document in documents)
    order = np.array([checksum << 32 | own for checksum, own in zip(checksums, ids, strict=True)], np.uint64)
    tokens = np.concatenate(senses)[in_order], np.concatenate(flags)[in_order]
    values = list(map(_value_terms, documents, languages))
    return Batch(words, np.concatenate(stem_hashes), *tokens, sizes, languages, order, values=values)


def _value_terms(document: Document, language: str) -> list[str]:
    """All but the uid, which a new document has yet to get."""
    by_field = field_values(document) | {"lang": (language,), "uid": ()}
    return [as_term(f"{name}:{value}") for name, values in by_field.items() for value in values]
