"""Answers queries by brute force, and makes random documents and queries to ask it about."""

import re

from repository.analysis.languages import stems
from repository.analysis.tokens import fold
from repository.documents import Document
from repository.fields import field_values
from repository.queries import And, Dates, Filter, Not, Or, Phrase

_WORDS = """
    fern ferns moss run runs running runner the of de la it lock locks locking locked dying die
    café cafes casa casas cosa canción canciones xarxa xarxes r 42 予 算
"""
VOCABULARY = _WORDS.split()


def _words(text):
    return [fold(word) for word in re.findall(r"[^\W_]+", text)]


def _holds(phrase, text, language):
    words, size = _words(text), len(phrase.words)
    for start in range(len(words) - size + 1):
        run, wanted = words[start : start + size], list(phrase.words)
        if phrase.prefix and not run.pop().startswith(wanted.pop()):
            continue
        if stems(run, language) == stems(wanted, language):
            return True
    return False


def matches(query, document):
    """For a document that names its language, and whose words are parted by spaces or punctuation."""
    match query:
        case Phrase():
            texts = [document.title] if query.in_title else [document.title, document.text]
            return any(_holds(query, text, document.language) for text in texts)
        case Filter() | Dates():
            return any(map(query.holds, field_values(document).get(query.about, ())))
        case Not(part):
            return not matches(part, document)
        case And(parts):
            return all(matches(part, document) for part in parts)
        case Or(parts):
            return any(matches(part, document) for part in parts)


def random_document(chance, name):
    def text(most):
        words = chance.choices(VOCABULARY, k=chance.randint(0, most))
        return "".join(chance.choice([word, word.title()]) + chance.choice("   ,\n-") for word in words)

    return Document(
        name,
        text(3).replace("\n", " "),
        text(30),
        location=chance.choice(["/notes/", "/Papers/", "https://a.example.org/", "https://example.com/"]) + name,
        type=chance.choice(["text", "html", "pdf"]),
        language=chance.choice(["en", "en", "es", "ca", "vi"]),
        date=chance.choice(["", "2019-12-31", "2020-01-01", "2020-06-15", "2021-03-01"]),
    )


def random_query(chance, depth=3):
    kind = chance.random()
    if depth and kind < 0.4:
        return chance.choice([And, Or])(tuple(random_query(chance, depth - 1) for _ in range(chance.randint(2, 3))))
    if depth and kind < 0.55:
        return Not(random_query(chance, depth - 1))
    if kind > 0.9:
        filters = [("path", "papers"), ("site", "example.org"), ("type", "pdf"), ("lang", "es")]
        return chance.choice([*(Filter(*each) for each in filters), Dates("2020-01-01", "2020-12-31")])
    words = [fold(word) for word in chance.choices(VOCABULARY, k=chance.choice([1, 1, 1, 2, 2, 3]))]
    if prefix := chance.random() < 0.25:
        words[-1] = words[-1][: chance.randint(1, 7)]
    return Phrase(tuple(words), prefix, chance.random() < 0.15)
