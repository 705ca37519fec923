"""Picks the sentence that says most about a group's subject."""

import re
from collections.abc import Iterator

import numpy as np

from repository.analysis.analyser import BOILERPLATE, HEADING, NUMBER, QUOTED, STOP, TITLE, full_text, terms
from repository.analysis.tokens import first_words, folded_words
from repository.documents import Document
from search.features.token_stream import TokenStream
from search.labels.phrases import PhraseFinder
from search.labels.salience import term_salience
from search.labels.spelling import Fetch

MAX_CHARACTERS = 220
_MIN_WORDS = 7
_DOCUMENTS_READ = 6
_LABEL_WEIGHT = 2
_WORDS_READ = 1500  # a document says what it is about near its start
_MIN_STOP_WORDS = 0.2  # as a share of the words: lists, tables and code have fewer
_MIN_WRAPPED_LINE, _MAX_WRAPPED_LINE = 40, 130  # characters
_MAX_NUMBERS = 0.15
_LENGTH_PRIOR = 10  # words; without it the shortest sentence that has a key term would win
_HALF_WEIGHT_AT = 600  # words into the document
_DEPENDENT_WEIGHT = 0.5
_NOT_BODY = TITLE | HEADING | QUOTED | BOILERPLATE

_BOUNDARY = re.compile(
    r"""(?<=[.!?])(?<!\b\w\.)(?<!\b[A-Z][a-z]\.)(?<!\b(?:al|vs|cf)\.)(?<!\b(?:Mrs|Fig|Sra|Sen|Rep|Gov)\.)\s+(?![a-z\s])
    | (?<=[。！？])\s* | \s*(?:\n\s*\n|\f)\s* | (?<=[:;])\n\s* | \n""",
    re.VERBOSE,
)
_WHOLE = re.compile(r"[¿¡]?[^\W\d_].*[^.!?\s][.!?。！？]", re.DOTALL)
_NOT_PROSE = re.compile(
    r"[{}<>=|\\@#*~^`\[\]\t§¶•\ufffd]|[a-z]{3}\)?[.?] [a-z]|://|www\.|::|\.\.|--\w|\w\(|\);|\w-\s|\n[-:%]| {4}\S+ {3}"
)
_DEPENDENT = re.compile(
    r"(?:And|But|So|Or|It|Its|They|These|Those|That|This|He|She|Then|Also|However|Thus|Otherwise|If|I|You|Yes|No"
    r"|Esto|Est[ae]s?|Pero|Sin embargo|Si|Això|Aquest\w*|Però)\b"
)


def telling_sentence(finder: PhraseFinder, memberships: np.ndarray, label: str, fetch: Fetch) -> tuple[str, int] | None:
    """The sentence of a group's typical members that has most of its key terms, and the row that it is from."""
    salience = term_salience(finder, (memberships[:, None] > 0).astype(np.float32))
    if not salience.scores.any():
        return None
    (keys,) = salience.keys()
    places, which = finder.single_words.occurrences(keys)
    in_label = np.bincount(which, np.isin(finder.words.forms[places], terms(folded_words(label)))) > 0
    worth = salience.scores[0, keys] * np.where(in_label, _LABEL_WEIGHT, 1)
    weights = dict(zip(finder.terms[keys].tolist(), worth.tolist(), strict=True))

    typicality = memberships * (worth @ np.sqrt(finder.single_words.aboutness[keys]))
    rows = np.argsort(-typicality, kind="stable")[: min(_DOCUMENTS_READ, np.count_nonzero(typicality))]
    found = [
        (*_best_in(document, finder.words, row, weights), row)
        for row, document in zip(rows.tolist(), fetch(rows), strict=True)
    ]
    score, text, row = max(found)
    return (text, row) if score else None


def _best_in(document: Document, words: TokenStream, row: int, weights: dict[int, float]) -> tuple[float, str]:
    """The score and text of a document's best whole sentence of body text, or 0 and "" if it has none."""
    places = np.arange(words.bounds[row], words.bounds[row + 1])
    positions = words.positions(places)
    text = full_text(document)
    starts, ends = first_words(text, _WORDS_READ)
    read = positions < min(len(starts), _WORDS_READ)
    if not read.any():
        return 0.0, ""
    offsets, flags, own_terms = starts[positions[read]], words.flags[places[read]], words.terms[places[read]]

    best = 0.0, ""
    for start, end in _sentences(text, len(document.title) + 1, ends[positions[read][-1]] + 2):
        first, last = offsets.searchsorted((start, end)).tolist()
        if last - first < _MIN_WORDS or not _is_prose(flags[first:last]):
            continue
        worth = sum(weights.get(term, 0) for term in set(own_terms[first:last].tolist()))
        score = worth / (last - first + _LENGTH_PRIOR) ** 0.5 / (1 + positions[first] / _HALF_WEIGHT_AT)
        if _DEPENDENT.match(text, start) or text[end - 1] != ".":
            score *= _DEPENDENT_WEIGHT
        best = max(best, (score, " ".join(text[start:end].replace("\u00ad", "").split())))
    return best


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans in `text[start:end]` that look like whole sentences, and are short enough to show."""
    end = min(end, len(text))
    gaps = [
        gap.span() for gap in _BOUNDARY.finditer(text, start, end) if gap[0] != "\n" or not _wraps(text, gap.start())
    ]
    for stop, following in (*gaps, (end, end)):
        sentence = text[start:stop].strip()
        is_whole = len(sentence) <= MAX_CHARACTERS and _WHOLE.fullmatch(sentence) and not sentence[0].islower()
        if is_whole and not _NOT_PROSE.search(sentence) and _is_balanced(sentence):
            first = text.index(sentence, start)
            yield first, first + len(sentence)
        start = following


def _wraps(text: str, newline: int) -> bool:
    """Whether a line end only wraps a sentence. After a heading, a cell or a whole paragraph it ends a block."""
    length = newline - text.rfind("\n", 0, newline) - 1
    if not _MIN_WRAPPED_LINE <= length <= _MAX_WRAPPED_LINE:
        return text[newline + 1 : newline + 2].islower()
    return text[newline - 1] not in ".!?"


def _is_balanced(sentence: str) -> bool:
    """Whether each bracket and quotation mark that it opens is closed, and none is closed that it did not open."""
    paired = all(sentence.count(opening) == sentence.count(closing) for opening, closing in ("()", "“”", "«»"))
    return paired and sentence.count('"') % 2 == 0


def _is_prose(flags: np.ndarray) -> bool:
    if (flags & _NOT_BODY).any():
        return False
    return (flags & STOP > 0).mean() >= _MIN_STOP_WORDS and (flags & NUMBER > 0).mean() <= _MAX_NUMBERS
