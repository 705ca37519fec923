"""A parsed query as its two kinds of clause: conditions, which always bind, and plain words, which may be relaxed."""

from dataclasses import dataclass, replace

from repository.queries import EVERYTHING, And, Not, Or, Phrase, Query


@dataclass(frozen=True)
class Term:
    """A plain word. One with punctuation inside, such as `os.path`, is a phrase."""

    text: str
    """As it was typed."""
    phrase: Phrase
    alternatives: tuple[Phrase, ...] = ()
    """What else counts as this word, such as the longer words that it starts while it is being typed."""
    required: bool = True

    @property
    def query(self) -> Query:
        return Or((self.phrase, *self.alternatives)) if self.alternatives else self.phrase


@dataclass(frozen=True)
class Clauses:
    conditions: tuple[Query, ...] = ()
    terms: tuple[Term, ...] = ()
    """In the order typed, with repeats."""

    def __bool__(self) -> bool:
        return bool(self.conditions or self.terms)

    def __add__(self, other: "Clauses") -> "Clauses":
        return Clauses(self.conditions + other.conditions, self.terms + other.terms)

    @property
    def required(self) -> list[Term]:
        """The required terms, each once."""
        return list({term.query: term for term in self.terms if term.required}.values())

    @property
    def query(self) -> Query:
        """What a full match satisfies."""
        return all_of(*(term.query for term in self.required), *self.conditions)

    def bound(self) -> "Clauses":
        """The same clauses, with the terms as conditions."""
        return Clauses((*(term.query for term in self.terms), *self.conditions))


def all_of(*parts: Query) -> Query:
    kept = tuple(dict.fromkeys(part for part in parts if part != EVERYTHING))
    return kept[0] if len(kept) == 1 else And(kept)


def any_of(*parts: Query) -> Query:
    kept = tuple(dict.fromkeys(parts))
    return kept[0] if len(kept) == 1 else Or(kept)


def wanted_phrases(query: Query, wanted: bool = True) -> list[Phrase]:
    """The phrases that a query looks for, each once: those that no NOT rules out."""
    match query:
        case Phrase() if wanted:
            return [query]
        case Not(part):
            return wanted_phrases(part, not wanted)
        case And(parts) | Or(parts):
            return list(dict.fromkeys(phrase for part in parts for phrase in wanted_phrases(part, wanted)))
    return []


def in_content(query: Query) -> Query:
    """The query with hits in boilerplate not counting. What it excludes stays excluded wherever it stands."""
    match query:
        case Phrase():
            return replace(query, in_content=True)
        case And(parts) | Or(parts):
            return type(query)(tuple(map(in_content, parts)))
    return query
