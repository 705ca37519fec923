"""The user's defaults, from a TOML file."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from repository.errors import UsageError
from search.engines.engine import NAMES as ENGINE_NAMES
from search.options import Similarity, Weighting

THEMES = ("dark", "light")
_CONTACT = re.compile(r"\S@\S|https?://\S|User:\S")


@dataclass(frozen=True)
class Settings:
    ignore: tuple[str, ...] = ()
    """Words that neither group nor name."""
    similarity: Similarity = Similarity.AUTO
    weighting: Weighting = Weighting.TFIDF
    model: str = ""
    """The embedding model's hub name or folder, in place of the default."""
    engine: str = "wikipedia"
    contact: str = ""
    """The user's email address or web page, which Wikipedia asks for."""
    theme: str = "dark"


def settings_path() -> Path:
    if home := os.environ.get("ALPHACUT_HOME"):
        return Path(home).expanduser() / "settings.toml"
    from platformdirs import user_config_path

    return user_config_path("alphacut", appauthor=False) / "settings.toml"


def load_settings() -> Settings:
    """The defaults where there is no file. Raises UsageError, which names the file and the key at fault."""
    path = settings_path()
    if not path.exists():
        return Settings()
    import tomllib

    from repository.readers.raw import decode

    try:
        table = tomllib.loads(decode(path.read_bytes()))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    values = {}
    for key, value in table.items():
        if key.lower() not in _READERS:
            raise UsageError(f"{path}: there is no setting named {key}. The settings are: {', '.join(_READERS)}.")
        try:
            values[key.lower()] = _READERS[key.lower()](value)
        except ValueError as error:
            raise UsageError(f"{path}: {key} must be {error}, not {value!r}.") from None
    return Settings(**values)


def _words(value: object) -> tuple[str, ...]:
    words = [value] if isinstance(value, str) else value
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise ValueError('a list of words, such as ["figure", "table"]')
    return tuple(words)


def _one_of(value: object, choices: Collection[str]) -> str:
    for choice in choices:
        if isinstance(value, str) and choice == value.lower():
            return choice
    raise ValueError(f"one of {', '.join(choices)}")


def _model(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("a hub name or the path of a folder, in quotes")
    from search.embeddings.models import full_name

    return value and full_name(value, settings_path().parent)


def _contact(value: object) -> str:
    if not isinstance(value, str) or not (value == "" or (value.isprintable() and _CONTACT.search(value))):
        raise ValueError("your email address, the URL of your web page, or User:NAME on Wikipedia")
    return value.strip()


_READERS: dict[str, Callable[[object], Any]] = {
    "ignore": _words,
    "similarity": lambda value: _one_of(value, list(Similarity)),
    "weighting": lambda value: _one_of(value, list(Weighting)),
    "model": _model,
    "engine": lambda value: _one_of(value, sorted(ENGINE_NAMES)),
    "contact": _contact,
    "theme": lambda value: _one_of(value, THEMES),
}
