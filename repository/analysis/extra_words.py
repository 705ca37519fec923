"""Adds to documents' own words those that find them too: file names, some fields, and the parts of words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from repository.analysis.analyser import BOILERPLATE, NUMBER, Analysis, analysed
from repository.analysis.subwords import COMPOUNDING, subwords
from repository.documents import Document, Zone
from repository.fields import file_name, searched_text

_GROUPED_NUMBER = re.compile(r"[0-9](?<![\d.,].)\d{0,2}([,.'’\u00a0\u202f])\d{3}(?:\1\d{3})*(?!\d)")
_GROUP = 3  # digits
_WORD = re.compile(r"[^\W_]+")
_SUFFIX = re.compile(r"(\.[^\W_]{1,5}){1,2}$")


def analysed_with_extras(documents: Sequence[Document]) -> Iterator[tuple[list[int], Analysis, bool]]:
    """As `analysed`, and after that the same documents' extra words, which the third value marks.

    Among the extra words, those of the file name and the fields have the flag TITLE. The others are parts of words.
    """
    languages = [""] * len(documents)
    parts: list[list[str]] = [[] for _ in documents]
    for doc_ids, analysis in analysed(documents):
        for doc_id, language, own in zip(doc_ids, analysis.languages, _parts(analysis), strict=True):
            languages[doc_id] = language
            parts[doc_id] += own
        for at, number in _plain_numbers(analysis):
            parts[doc_ids[at]].append(number)
        yield doc_ids, analysis, False
    for doc_ids, analysis in analysed(list(map(_extras, documents, languages, parts))):
        yield doc_ids, analysis, True


def grouped_numbers(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Each number that is written in groups of thousands, such as 2,750: its span, and its digits alone."""
    return ((found.span(), found[0].replace(found[1], "")) for found in _GROUPED_NUMBER.finditer(text))


def _parts(analysis: Analysis) -> list[list[str]]:
    """For each text, the parts of each of its words outside boilerplate."""
    bounds, spellings = analysis.tokens.bounds, analysis.spellings
    text_of = np.empty(len(spellings), np.intp)
    text_of[analysis.senses] = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    # Few spellings can have parts, and asking about each would take as long as stemming it.
    is_candidate = np.isin(analysis.languages, COMPOUNDING)[text_of]
    is_candidate |= ~np.fromiter((s.islower() or s.istitle() or s.isupper() or s.isdigit() for s in spellings), bool)
    split = {
        sense: subwords(spellings[sense], analysis.languages[text_of[sense]])
        for sense in np.flatnonzero(is_candidate).tolist()
    }
    places = np.flatnonzero(is_candidate[analysis.senses] & (analysis.words["flags"] & BOILERPLATE == 0))
    senses = analysis.senses[places].tolist()
    return [
        [part for sense in senses[start:end] for part in split[sense]]
        for start, end in pairwise(np.searchsorted(places, bounds).tolist())
    ]


def _plain_numbers(analysis: Analysis) -> Iterator[tuple[int, str]]:
    """The digits of each grouped number, with the index of its text.

    A search of all the text would be slow, so it looks only where three digits closely follow a word.
    """
    tokens = analysis.tokens
    places = np.flatnonzero(analysis.words["flags"] & NUMBER > 0)
    starts = tokens.starts[places]
    places = places[(tokens.ends[places] - starts >= _GROUP) & (starts - tokens.ends[places - 1] == 1)]
    indices = np.searchsorted(tokens.bounds, places, "right") - 1
    reached = [0] * len(analysis.texts)
    for index, start in zip(indices.tolist(), tokens.starts[places].tolist(), strict=True):
        text = analysis.texts[index]
        if text[start - 1] == " ":
            continue
        opening = _GROUPED_NUMBER.search(text, max(start - 1 - _GROUP, reached[index]), start + _GROUP)
        if found := opening and _GROUPED_NUMBER.match(text, opening.start()):
            reached[index] = found.end()
            yield index, found[0].replace(found[1], "")


def _extras(document: Document, language: str, parts: list[str]) -> Document:
    """A document's extra words, in the shape that the analyser takes."""
    name = file_name(document)
    title = f"{name}\n{searched_text(document)}"
    suffix = _SUFFIX.search(name)
    zones = (Zone(*suffix.span(), "boilerplate"),) if suffix else ()
    parts += (part for word in _WORD.findall(title) for part in subwords(word, language))
    return Document(document.id, title, " ".join(parts), language=language, title_zones=zones)
