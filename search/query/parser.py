"""Parses what the user types into clauses."""

from contextlib import suppress
from dataclasses import dataclass

from repository.analysis.extra_words import grouped_numbers
from repository.analysis.tokens import folded_words
from repository.errors import UsageError
from repository.queries import And, Not, Phrase, Query
from search.query.clauses import Clauses, Term, any_of
from search.query.filters import COMMON_FIELDS, TITLE_FIELDS, make_filter
from search.query.lexer import Lexeme, lexemes, unknown_fields, with_literal_exclusions

MAX_CHARACTERS = 10_000
MAX_NESTING = 50
_EDGE_PUNCTUATION = ".,:;?!¿¡'‘’`<>[]{}"


class Scope:
    """What the parser asks about the documents. This one knows none, as for a web engine's query."""

    def has_field(self, name: str) -> bool:
        return name in COMMON_FIELDS

    def filter(self, field: str, value: str, exact: bool) -> Query:
        return make_filter(field, value, exact)

    def is_written(self, text: str) -> bool:
        """Whether some document has the text letter for letter."""
        return False


@dataclass(frozen=True)
class ParsedQuery:
    text: str
    lexemes: list[Lexeme]
    clauses: Clauses
    notes: tuple[str, ...]
    """About text that might have been meant as syntax."""


def parse_query(text: str, scope: Scope, *, prefix_last: bool = False) -> ParsedQuery:
    """Raises UsageError, which names the fault.

    `prefix_last` is for text that is still being typed: its last word also matches as a prefix, and whatever is
    unfinished at its end is left out or closed.
    """
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"The query has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    found, literals = with_literal_exclusions(text, lexemes(text, scope.has_field, prefix_last), scope.is_written)
    clauses = _Parser(found, scope, len(text) if prefix_last else None).disjunction(in_title=False, depth=0)
    if not clauses and text.strip() and not prefix_last:
        raise UsageError("The query has no word to look for: punctuation is not indexed.")
    notes = [f"{literal} is taken as text, since documents write it so." for literal in literals]
    if unknown := ", ".join(dict.fromkeys(unknown_fields(found))):
        notes.append(f"No document has a field named {unknown}, so that is taken as text.")
    return ParsedQuery(text, found, clauses, tuple(notes))


def parse(text: str, *, prefix_last: bool = False) -> Query:
    """The query that the text stands for, word for word and in no particular collection."""
    return parse_query(text, Scope(), prefix_last=prefix_last).clauses.query


def loose(text: str) -> Query:
    """Like `parse`, for text that was written for another engine: where it is malformed, just its words."""
    with suppress(UsageError):
        return parse(text)
    return And(tuple(Phrase((word,)) for word in folded_words(text[:MAX_CHARACTERS])))


@dataclass
class _Parser:
    """Recursive descent. NOT binds tightest, then AND, then OR. Text that holds no word gives empty clauses."""

    lexemes: list[Lexeme]
    scope: Scope
    cursor: int | None
    """The offset at which the user is still typing, if so."""
    position: int = 0

    def disjunction(self, in_title: bool, depth: int) -> Clauses:
        parts = [self._conjunction(in_title, depth)]
        while self._ahead() == "OR":
            self._operator(has_left=bool(parts[-1]))
            parts.append(self._conjunction(in_title, depth))
        parts = list(filter(None, parts))
        return Clauses((any_of(*(part.query for part in parts)),)) if len(parts) > 1 else sum(parts, Clauses())

    def _conjunction(self, in_title: bool, depth: int) -> Clauses:
        parts: list[Clauses] = []
        while self._ahead() not in ("", ")", "OR"):
            negated, is_bound = self._ahead() == "ANDNOT", self._ahead() == "AND"
            if negated or is_bound:
                self._operator(has_left=bool(parts))
            while self._ahead() == "NOT":
                self._operator(has_left=True)
                negated = not negated
            if self._ahead():
                negated ^= self.lexemes[self.position].excluded
                part = self._operand(in_title, depth, negated)
                parts.append(Clauses((Not(part.query),)) if part and negated else part)
                if is_bound:
                    parts[-2:] = map(Clauses.bound, parts[-2:])
        return Clauses(
            tuple(condition for part in parts for condition in part.conditions),
            tuple(term for part in parts for term in part.terms),
        )

    def _ahead(self) -> str:
        """The next operator, else the next lexeme's kind. Empty at the end."""
        if self.position >= len(self.lexemes):
            return ""
        lexeme = self.lexemes[self.position]
        return lexeme.value if lexeme.kind == "operator" else lexeme.kind

    def _operator(self, has_left: bool) -> None:
        name = self._ahead()
        self.position += 1
        if self.cursor is not None and not self._ahead():
            return
        advice = f'To look for the word itself, write "{name}" in quotes.'
        if not has_left:
            raise UsageError(f"{name} needs a word before it. {advice}")
        if self._ahead() in ("", ")", "AND", "OR", "ANDNOT"):
            raise UsageError(f"{name} needs a word after it. {advice}")

    def _operand(self, in_title: bool, depth: int, negated: bool) -> Clauses:
        lexeme = self.lexemes[self.position]
        self.position += 1
        in_title |= lexeme.field in TITLE_FIELDS
        is_unfinished = lexeme.end == self.cursor
        if lexeme.field and lexeme.field not in TITLE_FIELDS:
            return self._filter(lexeme, is_unfinished)
        if lexeme.kind != "(":
            return _words(lexeme, in_title, is_unfinished and not negated)
        if depth >= MAX_NESTING:
            raise UsageError(f"The query nests brackets more than {MAX_NESTING} deep.")
        inside = self.disjunction(in_title, depth + 1)
        self.position += 1
        return inside

    def _filter(self, lexeme: Lexeme, is_unfinished: bool) -> Clauses:
        try:
            if lexeme.kind in ("(", ")") or not lexeme.value.strip():
                raise UsageError(f"{lexeme.field}: needs a value straight after the colon.")
            return Clauses((self.scope.filter(lexeme.field, lexeme.value.strip(), lexeme.exact),))
        except UsageError:
            if is_unfinished:
                return Clauses()
            raise


def _words(lexeme: Lexeme, in_title: bool, is_growing: bool) -> Clauses:
    if not (words := tuple(folded_words(lexeme.value))):
        return Clauses()
    value = lexeme.value.strip()
    is_prefix = lexeme.closing.endswith("*") or (value.endswith("*") and value.count("*") == 1)
    # One letter starts too many words to say anything, unless it continues a phrase.
    is_growing = is_growing and lexeme.value[-1].isalnum() and len("".join(words)) > 1
    longer = (Phrase(words, True, in_title),) if is_growing else ()
    text = value.strip(_EDGE_PUNCTUATION)
    digits = tuple(
        Phrase((number,), in_title=in_title) for span, number in grouped_numbers(text) if span == (0, len(text))
    )
    clauses = Clauses(terms=(Term(text, Phrase(words, is_prefix, in_title), longer + digits),))
    return clauses.bound() if lexeme.kind == "quoted" or in_title else clauses
