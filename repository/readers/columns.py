"""Finds a record's values by their names, and makes fields of the others, less any passwords."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from repository.fields import MAX_FIELDS, MAX_VALUES
from repository.logins import mask_logins
from repository.readers.charsets import storable, tidied

_MAX_DEPTH = 4
_MAX_PASSWORD_DEPTH = 8
_TRANSPARENT = ("metadata", "meta", "fields", "properties", "params", "extra", "taxonomies")
"""What stands under one of these keeps its own name."""
_PASSWORD = re.compile(r"(login|user|account|encrypted)?(password|passwd|passwort|kennwort|contraseña|motdepasse)\d?")
_CREDENTIAL = re.compile(
    r".*(pass(word|wd|phrase)(hash)?|secret|(api|access|private|secret)key|(access|api|auth|refresh|session)token)"
    r"|token|pwd|(login)?totp|otpauth"
)


@lru_cache(4096)
def field_key(name: str) -> str:
    """Names of fields and columns compare without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


class Columns:
    """A record's values under their `field_key`. Those that are not taken become fields."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self.rest = dict(record)
        self.names = {field_key(name): name for name in record}
        if len(self.names) < len(record):
            self.names |= {name: name for name in record}  # "id" wins over "_id"

    def peek(self, keys: tuple[str, ...]) -> str:
        return self._find(keys)[1]

    def take(self, keys: tuple[str, ...]) -> str:
        """The first value that is not empty."""
        name, value = self._find(keys)
        if value:
            del self.rest[name]
        return value

    def has(self, keys: tuple[str, ...]) -> bool:
        return not self.names.keys().isdisjoint(keys)

    def _find(self, keys: tuple[str, ...]) -> tuple[str, str]:
        for key in filter(self.names.__contains__, keys):
            if value := _as_text(self.rest.get(self.names[key])).strip():
                return self.names[key], value
        return "", ""


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return storable(tidied(value))
    if isinstance(value, list | dict):
        return "\n".join(map(_as_text, value.values() if isinstance(value, dict) else value))
    return "" if value is None else str(value)


def holds_passwords(value: object, depth: int = 0) -> bool:
    """Whether some records are a browser's or a password manager's export."""
    if depth > _MAX_PASSWORD_DEPTH:
        return False
    if isinstance(value, dict):
        return any(
            _PASSWORD.fullmatch(field_key(name)) and inner
            if isinstance(inner, str)
            else holds_passwords(inner, depth + 1)
            for name, inner in value.items()
        )
    return isinstance(value, list) and any(
        holds_passwords(inner, depth + 1) for inner in value if isinstance(inner, dict)
    )


def other_fields(values: Mapping[str, Any]) -> dict[str, list[str]]:
    """Nested names are joined, so {"user": {"city": "Vic"}} gives `user city`. A list gives several values."""
    fields: dict[str, list[str]] = {}
    # YAML's aliases can repeat a list without end, so the steps are counted, and not the values.
    for name, value in filter(None, islice(_leaves(values, "", 0), MAX_FIELDS * MAX_VALUES)):
        fields.setdefault(name, []).append(mask_logins(value))
    return fields


def _leaves(value: object, name: str, depth: int) -> Iterator[tuple[str, str] | None]:
    if depth > _MAX_DEPTH or value is None:
        yield None
    elif isinstance(value, dict):
        yield None
        for key, inner in value.items():
            if not is_credential(key):
                is_own = key == "name" and name  # {"author": {"name": "Ann"}} names the author
                yield from _leaves(
                    inner, name if is_own else key if name in _TRANSPARENT else f"{name} {key}".strip(), depth + 1
                )
    elif isinstance(value, list):
        yield None
        for inner in [] if value and isinstance(value[0], float) else value[:MAX_VALUES]:  # an embedding is no field
            yield from _leaves(inner, name, depth + 1)
    else:
        yield name, str(value).lower() if isinstance(value, bool) else str(value)


@lru_cache(4096)
def is_credential(name: str) -> bool:
    return bool(_PASSWORD.fullmatch(field_key(name)) or _CREDENTIAL.fullmatch(field_key(name)))
