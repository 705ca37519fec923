"""Finds the name and password in a URL, so that they are never stored or shown."""

import re


def _login(not_in_url: str) -> str:
    """The pattern of what stands between `//` and `@`, in a URL that has none of the given characters."""
    name = rf"[^:/?#\[\]{not_in_url}]*"
    password = rf"[^/?#{not_in_url}]*"
    password_with_slash = rf"(?![0-9]*+[/?#])[^{not_in_url}]{{0,200}}"  # digits before the slash are a port
    return rf"(?P<secret>{name}:{password}|{name}:{password_with_slash}|{name})@"


_IN_URL = re.compile(r"(?i)^(\s*(?:[a-z][a-z0-9+.:-]*:)?//)" + _login(r"\0"))
_IN_TEXT = re.compile("://" + _login(r'\s<>"'))
_ACCESS_TOKEN = re.compile(r"[\w-]{20,}")


def without_login(url: str) -> str:
    """The URL, which may be malformed, without a name and password. Any other text is returned as it is."""
    return _IN_URL.sub(r"\1", url) if "@" in url else url


def mask_logins(text: str) -> str:
    """The text with stars for the login of each URL in it. Its length stays, and so do offsets into it."""
    return _IN_TEXT.sub(_stars, text) if "@" in text else text


def _stars(found: re.Match[str]) -> str:
    """A name alone, as in ssh://git@host, is no secret, unless it looks like an access token."""
    name, colon, password = found["secret"].partition(":")
    if not (colon or _ACCESS_TOKEN.fullmatch(name)):
        return found[0]
    return f"://{'*' * len(name)}{colon}{'*' * len(password)}@"
