"""Answers queries by brute force, and makes random documents and queries to ask it about."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate
from pydoc_data.topics import topics

from repository.analysis.languages import stems
from repository.analysis.tokens import fold
from repository.documents import Document, Zone
from repository.fields import field_values
from repository.queries import And, Dates, Filter, Maybe, Not, OneOf, Or, Phrase

_WORD = re.compile(r"[^\W_]+")
_AWKWARD = """
    run runs running runner de la lock locks locking locked dying die plumless buckeroo
    café cafes casa casas cosa canción canciones xarxa xarxes r 42 予 算
"""
# The words of Python's own manual, as often as it uses them, and words that are easily confused.
_COUNTS = Counter(re.findall(r"\b[a-z]+\b", " ".join(topics.values()))) + Counter(dict.fromkeys(_AWKWARD.split(), 800))
VOCABULARY, _CUMULATIVE = list(_COUNTS), list(accumulate(_COUNTS.values()))
_AUTHORS = "Ada Lovelace <ada@example.org>", "Émile Borel", "ada@example.com"


def _drawn(chance, count):
    return chance.choices(VOCABULARY, cum_weights=_CUMULATIVE, k=count)


@cache
def _stem(word, language):
    return stems([word], language)[0]


def _holds(phrase, text, language, zones=()):
    tokens, size = list(_WORD.finditer(text)), len(phrase.words)
    words = [fold(token[0]) for token in tokens]
    for start in range(len(words) - size + 1):
        run, wanted = words[start : start + size], list(phrase.words)
        if phrase.prefix and not run.pop().startswith(wanted.pop()):
            continue
        if phrase.in_content and any(
            z.kind == "boilerplate" and z.start <= tokens[start].start() < z.end for z in zones
        ):
            continue
        if all(
            a == b or (not phrase.as_typed and _stem(a, language) == _stem(b, language))
            for a, b in zip(run, wanted, strict=True)
        ):
            return True
    return False


def matches(query, document):
    """For a document as `random_document` makes them."""
    match query:
        case Phrase():
            texts = [
                (document.title, ()),
                (document.text, document.zones),
                (" ".join(document.fields.get("author", ())), ()),
            ]
            return any(
                _holds(query, text, document.language, zones) for text, zones in texts[: 1 if query.in_title else 3]
            )
        case Filter() | Dates():
            return any(map(query.holds, field_values(document).get(query.about, ())))
        case OneOf(field, values):
            return not set(values).isdisjoint(field_values(document).get(field, ()))
        case Maybe():
            return True
        case Not(part):
            return not matches(part, document)
        case And(parts):
            return all(matches(part, document) for part in parts)
        case Or(parts):
            return any(matches(part, document) for part in parts)


def random_document(chance, name):
    def text(most):
        words = _drawn(chance, chance.randint(0, most))
        return "".join(chance.choice([word, word.title()]) + chance.choice("   ,\n-") for word in words)

    body = text(30)
    spans = [sorted(chance.choices(range(len(body) + 1), k=2)) for _ in range(chance.randint(0, 2))]
    fields = {"author": (chance.choice(_AUTHORS),), "colour": tuple(chance.sample(["red", "dark red", "blue"], 2))}
    return Document(
        name,
        text(3).replace("\n", " "),
        body,
        location=chance.choice(["/notes/", "/Papers/", "https://a.example.org/", "https://example.com/"]) + name,
        type=chance.choice(["text", "html", "pdf"]),
        language=chance.choice(["en", "en", "es", "ca", "vi"]),
        date=chance.choice(["", "2019-12-31", "2020-01-01", "2020-06-15", "2021-03-01"]),
        fields={field: values for field, values in fields.items() if chance.random() < 0.5},
        zones=tuple(Zone(*span, chance.choice(["boilerplate", "boilerplate", "quoted", "heading"])) for span in spans),
    )


def random_query(chance, documents, depth=3, plain=False):
    """Half of its phrases are taken from the documents. A `plain` one has only phrases of the title and text."""
    kind = chance.random()
    if depth and kind < 0.4:
        parts = (random_query(chance, documents, depth - 1, plain) for _ in range(chance.randint(2, 3)))
        return chance.choice([And, Or])(tuple(parts))
    if depth and kind < 0.55:
        return chance.choice([Not] if plain else [Not, Not, Maybe])(random_query(chance, documents, depth - 1, plain))
    if kind > 0.85 and not plain:
        return chance.choice(_CONDITIONS)
    size = chance.choice([1, 1, 1, 2, 2, 3])
    held = _WORD.findall(chance.choice(documents).text)
    start = chance.randint(0, len(held))
    words = [fold(word) for word in (chance.random() < 0.5 and held[start : start + size]) or _drawn(chance, size)]
    if prefix := chance.random() < 0.25:
        words[-1] = words[-1][: chance.randint(3 if plain else 1, 7)]
    in_title, in_content, as_typed = (chance.random() < 0.15 for _ in range(3))
    return Phrase(tuple(words), prefix, in_title, in_content and not plain, as_typed and not plain)


_CONDITIONS = [
    *(Filter("path", "papers"), Filter("site", "example.org"), Filter("type", "pdf"), Filter("lang", "es")),
    *(Filter("author", "ADA"), Filter("author", "emile b"), Filter("colour", "dark*d"), Filter("shape", "round")),
    *(OneOf("colour", ("red",)), OneOf("id", tuple(f"d{number}" for number in range(0, 90, 3))), OneOf("type", ())),
    Dates("2020-01-01", "2020-12-31"),
]
