"""Picks the sentence that says most about a group's subject."""

import re
from bisect import bisect_left
from math import prod

import numpy as np

from repository.analysis.analyser import BOILERPLATE, HEADING, NUMBER, QUOTED, STOP, TITLE, full_text, terms
from repository.analysis.stop_words import LISTED
from repository.analysis.tokens import first_words, folded_words
from repository.documents import Document
from search.features.token_stream import among
from search.labels.cue_words import ENGLISH
from search.labels.phrases import PhraseFinder
from search.labels.salience import term_salience
from search.labels.segmenting import whole_sentences
from search.labels.spelling import Fetch

_MIN_WORDS = 7
_MAX_READ, _READ_AT_ONCE = 12, 4  # documents
_LABEL_WEIGHT = 2
_TOKENS_READ = 900  # a document says what it is about near its start
_MIN_STOP_WORDS = 0.2  # as a share of the words: lists, tables and code have fewer
_MAX_NUMBERS = 0.15
_LENGTH_PRIOR = 10  # words; without it the shortest sentence that has a key term would win
_HALF_WEIGHT_AT = 250  # words into the document
_DEPENDENT_WEIGHT = 0.3
_ONE_TERM_WEIGHT = 0.4  # one key term may be there by chance
_ASIDE_WEIGHT = 0.5
_REPLY_WEIGHT = 0.6
_UNTRANSLATED_WEIGHT = 0.3
_NOT_BODY = TITLE | HEADING | QUOTED | BOILERPLATE

# A stop word that opens a sentence ties it to the one before ("Unless", "It", "This"), but for these.
_PLAIN_OPENING = re.compile(r"(?:The|An?|In|Each|Every|Most|Many|Some|All|El|Els|Las?|Los|Les|Una?|En|Cada)\b|L['’]")
_ASIDE = re.compile(r"\w+ly,|.*\b(?:I|me|my|[Tt]hanks?|[Ss]ee|above|below)\b")


def telling_sentence(finder: PhraseFinder, memberships: np.ndarray, label: str, fetch: Fetch) -> tuple[str, int] | None:
    """The sentence of a group's typical members that has most of its key terms, and the row that it is from."""
    keys, worth = _key_terms(finder, memberships, label)
    weights = dict(zip(finder.terms[keys].tolist(), worth.tolist(), strict=True))
    typicality = memberships * (worth @ np.sqrt(finder.single_words.aboutness[keys]))
    typicality *= np.where(finder.context.conversations.is_reply, _REPLY_WEIGHT, 1)
    typical = np.argsort(-typicality, kind="stable")[: min(_MAX_READ, np.count_nonzero(typicality))]
    for start in range(0, len(typical), _READ_AT_ONCE):
        rows = typical[start : start + _READ_AT_ONCE]
        read = zip(rows.tolist(), fetch(rows), strict=True)
        score, text, row = max((*_best_in(document, finder, row, weights), row) for row, document in read)
        if score:
            return text, row
    return None


def _key_terms(finder: PhraseFinder, memberships: np.ndarray, label: str) -> tuple[np.ndarray, np.ndarray]:
    """A group's most salient terms, as indices in the finder's, and what each is worth. Its name's are worth more."""
    salience = term_salience(finder, (memberships[:, None] > 0).astype(np.float32))
    if not salience.scores.any():
        return np.zeros(0, np.intp), np.zeros(0)
    (keys,) = salience.keys()
    places, which = finder.single_words.occurrences(keys)
    in_label = np.bincount(which, np.isin(finder.words.forms[places], terms(folded_words(label)))) > 0
    return keys, salience.scores[0, keys] * np.where(in_label, _LABEL_WEIGHT, 1)


def _best_in(document: Document, finder: PhraseFinder, row: int, weights: dict[int, float]) -> tuple[float, str]:
    """The score and text of a document's best whole sentence of body text, or 0 and "" if it has none."""
    words, text = finder.words, full_text(document)
    starts, ends = first_words(text, _TOKENS_READ)
    places = np.arange(words.bounds[row], words.bounds[row + 1])
    positions = words.positions(places)
    is_there = positions + words.widths[places] <= min(len(starts), _TOKENS_READ)
    if not is_there.any():
        return 0.0, ""
    places, positions = places[is_there], positions[is_there]
    offsets, last_end = starts[positions].tolist(), ends[positions[-1] + words.widths[places[-1]] - 1]
    own_terms = words.terms[places].tolist()

    best = 0.0, ""
    for start, end in whole_sentences(text, len(document.title) + 1, last_end + len(").")):
        first, last = bisect_left(offsets, start), bisect_left(offsets, end)
        if not (found := [weights[term] for term in sorted(weights.keys() & own_terms[first:last])]):
            continue
        score = sum(found) * (1 if len(found) > 1 else _ONE_TERM_WEIGHT)
        score /= (last - first + _LENGTH_PRIOR) ** 0.5 * (1 + positions[first] / _HALF_WEIGHT_AT)
        own = places[first:last]
        if score > best[0] and _is_prose(finder.flags[own], document.language):
            sentence = " ".join(text[start:end].replace("\u00ad", "").split())
            # The stream has only passages of a long document, and the zones of the words that it lacks are unknown.
            if words.widths[own].sum() == starts.searchsorted(end) - starts.searchsorted(start):
                best = max(best, (score * _clarity(sentence, finder, own), sentence))
    return best[0] * (_REPLY_WEIGHT if finder.context.conversations.is_reply[row] else 1), best[1]


def _clarity(sentence: str, finder: PhraseFinder, places: np.ndarray) -> float:
    """Up to 1: how well a sentence reads out of its place."""
    is_dependent = finder.flags[places[0]] & STOP and not _PLAIN_OPENING.match(sentence)
    is_aside = _ASIDE.match(sentence) or not sentence.endswith((".", "\u3002"))
    is_untranslated = not finder.context.mostly_english and among(finder.words.forms[places], ENGLISH).sum() > 1
    faults = (is_dependent, _DEPENDENT_WEIGHT), (is_aside, _ASIDE_WEIGHT), (is_untranslated, _UNTRANSLATED_WEIGHT)
    return prod(weight for holds, weight in faults if holds)


def _is_prose(flags: np.ndarray, language: str) -> bool:
    if len(flags) < _MIN_WORDS or (flags & _NOT_BODY).any() or (flags & NUMBER > 0).mean() > _MAX_NUMBERS:
        return False
    return language not in LISTED or (flags & STOP > 0).mean() >= _MIN_STOP_WORDS
