"""Adds to documents' own words those that find them too: file names, some fields, and the parts of words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from repository.analysis.analyser import BOILERPLATE, NUMBER, Analysis, analysed, full_text
from repository.analysis.subwords import COMPOUNDING, subwords
from repository.documents import Document, Zone
from repository.fields import file_name, searched_text

_GROUPED_NUMBER = re.compile(r"[0-9](?<![\d.,].)\d{0,2}([,.'’\u00a0\u202f])\d{3}(?:\1\d{3})*(?!\d)")
_PLAIN_SPELLINGS = str.islower, str.istitle, str.isupper, str.isdigit
_WORD = re.compile(r"[^\W_]+")
_SUFFIX = re.compile(r"(\.[^\W_]{1,5}){1,2}$")


def analysed_with_extras(documents: Sequence[Document]) -> Iterator[tuple[list[int], Analysis, bool]]:
    """As `analysed`, and after that the same documents' extra words, which the third value marks.

    Among the extra words, those of the file name and the fields have the flag TITLE. The others are parts of words.
    """
    languages = [""] * len(documents)
    parts: list[list[str]] = [[] for _ in documents]
    with_numbers: set[int] = set()
    for doc_ids, analysis in analysed(documents):
        for doc_id, language, own in zip(doc_ids, analysis.languages, _parts(analysis), strict=True):
            languages[doc_id] = language
            parts[doc_id] += own
        with_numbers.update(doc_ids[at] for at in _with_grouped_digits(analysis))
        yield doc_ids, analysis, False
    for doc_id in with_numbers:
        parts[doc_id] += (number for _, number in grouped_numbers(full_text(documents[doc_id])))
    for doc_ids, analysis in analysed(list(map(_extras, documents, languages, parts))):
        yield doc_ids, analysis, True


def grouped_numbers(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Each number that is written in groups of thousands, such as 2,750: its span, and its digits alone."""
    return ((found.span(), found[0].replace(found[1], "")) for found in _GROUPED_NUMBER.finditer(text))


def _parts(analysis: Analysis) -> list[list[str]]:
    """For each text, the parts of each of its words outside boilerplate."""
    bounds = analysis.tokens.bounds
    text_of = np.empty(len(analysis.spellings), np.intp)
    text_of[analysis.senses] = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    # Few spellings can have parts, and asking about each would take as long as stemming it.
    is_candidate = np.isin(analysis.languages, COMPOUNDING)[text_of]
    is_candidate |= ~np.any([np.fromiter(map(test, analysis.spellings), bool) for test in _PLAIN_SPELLINGS], axis=0)
    split = {
        sense: subwords(analysis.spellings[sense], analysis.languages[text_of[sense]])
        for sense in np.flatnonzero(is_candidate).tolist()
    }
    places = np.flatnonzero(is_candidate[analysis.senses] & (analysis.words["flags"] & BOILERPLATE == 0))
    senses = analysis.senses[places].tolist()
    return [
        [part for sense in senses[start:end] for part in split[sense]]
        for start, end in pairwise(np.searchsorted(places, bounds).tolist())
    ]


def _with_grouped_digits(analysis: Analysis) -> list[int]:
    """The texts in which three digits closely follow a number. Searching every text for such would be slow."""
    tokens, is_number = analysis.tokens, analysis.words["flags"] & NUMBER > 0
    places = np.flatnonzero(is_number[1:] & is_number[:-1]) + 1
    starts = tokens.starts[places]
    places = places[(tokens.ends[places] - starts == 3) & (starts - tokens.ends[places - 1] == 1)]
    return np.unique(np.searchsorted(tokens.bounds, places, "right") - 1).tolist()


def _extras(document: Document, language: str, parts: list[str]) -> Document:
    """A document's extra words, in the shape that the analyser takes."""
    name = file_name(document)
    title = f"{name}\n{searched_text(document)}"
    suffix = _SUFFIX.search(name)
    zones = (Zone(*suffix.span(), "boilerplate"),) if suffix else ()
    parts += (part for word in _WORD.findall(title) for part in subwords(word, language))
    return Document(document.id, title, " ".join(parts), language=language, title_zones=zones)
