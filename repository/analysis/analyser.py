"""Turns documents into analysed words: the form in which they are stored, matched as phrases and grouped."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from repository.analysis.languages import detect, stems
from repository.analysis.segmentation import continuing
from repository.analysis.stop_words import stop_words
from repository.analysis.tokens import Tokens, fold, pieces, tokenise
from repository.documents import Document, Zone

WORD = np.dtype([("term", "<u4"), ("form", "<u4"), ("flags", "<u2")])
"""A word as grouping counts it: hashes of its stem and of its folded form, and the flags below. They need no shared
vocabulary, but two words may share one, so nothing is matched by them. Word i is token i of `full_text(document)`."""

BATCH_CHARACTERS = 2_000_000

STOP = 1
NUMBER = 2  # starts with a digit
BREAK = 4  # follows punctuation or a line end
TITLE = 8
CAPITAL = 16
HEADING = 32
QUOTED = 64
BOILERPLATE = 128
CONTINUES = 256  # in a script without spaces, a character that belongs to one word with the character before
ATTACHED = 512  # tied to the word before by one sign, as in os.path
FLAG_BITS = 10
_ZONE_FLAGS = {"heading": HEADING, "quoted": QUOTED, "boilerplate": BOILERPLATE}


@dataclass(frozen=True)
class Analysis:
    """The words of some documents, end to end, as `tokens.bounds` divides them."""

    texts: list[str]
    """Each document's `full_text`."""
    tokens: Tokens
    words: np.ndarray
    languages: list[str]
    senses: np.ndarray
    """Each word's index in the four lists below, which have a row for each spelling in each language."""
    spellings: list[str]
    folded: list[str]
    stems: list[str]
    stem_hashes: np.ndarray

    def packed(self) -> list[bytes]:
        """Each document's words, as `Entry.words` holds them."""
        data = self.words.tobytes()
        return [data[start:end] for start, end in pairwise((self.tokens.bounds * WORD.itemsize).tolist())]


_fold = lru_cache(100_000)(fold)  # batch after batch has the same characters and words


def full_text(document: Document) -> str:
    return f"{document.title}\n{document.text}"


def first_packed(words: bytes, limit: int | None) -> bytes:
    """The first `limit` of a document's packed words, or all of them."""
    return words if limit is None else words[: limit * WORD.itemsize]


def terms(stemmed: Sequence[str]) -> np.ndarray:
    """The numbers that stand for stems in `WORD`."""
    return np.fromiter(map(zlib.crc32, map(str.encode, stemmed)), np.uint32, len(stemmed))


def analyse(documents: Sequence[Document]) -> Analysis:
    """Analyses a batch. It is fastest at about a megabyte of text, and needs some 20 bytes a character."""
    texts = [full_text(document) for document in documents]
    tokens = tokenise(texts)
    folded = [word.lower() if word.isascii() else _fold(word) for word in tokens.spellings]  # spares most calls
    languages = [document.language for document in documents]
    if not all(languages):
        languages = [given or found for given, found in zip(languages, detect(texts, tokens, folded), strict=True)]

    lengths = np.diff(tokens.bounds)
    names = sorted(set(languages))
    language_of = np.repeat(np.array([names.index(language) for language in languages], np.int16), lengths)
    senses = np.empty_like(tokens.forms)
    spellings: list[str] = []
    forms: list[str] = []
    stemmed: list[str] = []
    flags = [np.zeros(0, np.uint8)]
    shapes = _shapes(tokens.spellings, folded)
    for number, language in enumerate(names):
        here = language_of == number
        own_forms, used = tokens.forms[here], np.zeros(len(folded), bool)
        used[own_forms] = True
        senses[here] = (np.cumsum(used) + len(forms) - 1)[own_forms]
        chosen = np.flatnonzero(used).tolist()
        spellings += map(tokens.spellings.__getitem__, chosen)
        own = list(map(folded.__getitem__, chosen))
        flags.append(shapes[used] | np.fromiter(map(stop_words(language).__contains__, own), np.uint8, len(own)))
        forms += own
        stemmed += stems(own, language)

    words = np.empty(len(senses), WORD)
    stem_hashes = terms(stemmed)
    words["term"] = stem_hashes[senses]
    words["form"] = terms(forms)[senses]
    words["flags"] = (
        np.concatenate(flags)[senses]
        | _span_flags(documents, tokens)
        | tokens.breaks * np.uint8(BREAK)
        | tokens.attached * np.uint16(ATTACHED)
        | continuing(tokens) * np.uint16(CONTINUES)
    )
    return Analysis(texts, tokens, words, languages, senses, spellings, forms, stemmed, stem_hashes)


def analysed(documents: Sequence[Document]) -> Iterator[tuple[list[int], Analysis]]:
    """Analyses any amount of text in bounded memory. Each analysis comes with the index of each of its documents.

    A long document comes in pieces, whose words add up to its own. They all get the language of the first.
    """
    doc_ids: list[int] = []
    parts: list[Document] = []
    size = 0
    for doc_id, document in enumerate(documents):
        for start, end in pieces(document.text, BATCH_CHARACTERS):
            if parts and (start or size + end - start > BATCH_CHARACTERS):
                analysis = analyse(parts)
                yield doc_ids, analysis
                doc_ids, parts, size = [], [], 0
                if start:
                    document = replace(document, title="", title_zones=(), language=analysis.languages[-1])
            doc_ids.append(doc_id)
            parts.append(excerpt(document, start, end))
            size += end - start
    if parts:
        yield doc_ids, analyse(parts)


def analysed_words(documents: Sequence[Document]) -> tuple[list[Document], list[bytes]]:
    """The documents with their languages filled in, and each one's `Entry.words`."""
    known = list(documents)
    words = [b""] * len(documents)
    for doc_ids, analysis in analysed(documents):
        for doc_id, language, packed in zip(doc_ids, analysis.languages, analysis.packed(), strict=True):
            if known[doc_id].language != language:
                known[doc_id] = known[doc_id].in_language(language)
            words[doc_id] += packed
    return known, words


def excerpt(document: Document, start: int, end: int) -> Document:
    """The document with only a span of its text, and the zones that lie in it."""
    if start == 0 and end >= len(document.text):
        return document
    inside = (zone for zone in document.zones if zone.start < end and zone.end > start)
    zones = tuple(Zone(max(zone.start - start, 0), min(zone.end, end) - start, zone.kind) for zone in inside)
    return replace(document, text=document.text[start:end], zones=zones)


def _span_flags(documents: Sequence[Document], tokens: Tokens) -> np.ndarray:
    """Each word's flags for the title and the zones in which it starts."""
    lengths = np.diff(tokens.bounds)
    flags = (tokens.starts < np.repeat([len(each.title) for each in documents], lengths)) * np.uint16(TITLE)
    spans = []
    for doc_id, document in enumerate(documents):
        if document.zones or document.title_zones:
            title = doc_id << 32  # with its document's index before it, each offset is unique and they all ascend
            for zones, shift in (document.title_zones, title), (document.zones, title + len(document.title) + 1):
                spans += [(shift + start, shift + end, _ZONE_FLAGS[kind]) for start, end, kind in zones]
    if spans:
        table = np.array(spans, np.int64)
        offsets = np.repeat(np.arange(len(documents), dtype=np.int64) << 32, lengths) + tokens.starts
        table[:, :2] = offsets.searchsorted(table[:, :2])
        for first, end, flag in table.tolist():
            flags[first:end] |= flag
    return flags


def _shapes(spellings: list[str], folded: list[str]) -> np.ndarray:
    """The flags that each spelling shows by itself."""
    first = np.array(folded, "U1").view(np.uint32)
    number = (first >= ord("0")) & (first <= ord("9"))
    capital = ~np.fromiter(map(str.islower, spellings), bool, len(folded))
    return (number * NUMBER | capital * CAPITAL).astype(np.uint8)
