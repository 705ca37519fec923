"""Recognises files of keys and credentials, by name and by content, and masks those inside other documents."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from repository.documents import Document, Skipped
from repository.logins import mask_logins
from repository.readers.clues import Clues
from repository.readers.declaration import HEAD_BYTES, rough_text
from repository.readers.registry import BY_SUFFIX, suffix_of

KIND = "secret"


def _any_of(patterns: dict[str, str]) -> str:
    """One pattern for all of these, with a named group for each."""
    return "(?:" + "|".join(f"(?P<n{number}>{pattern})" for number, pattern in enumerate(patterns.values())) + ")"


def _description(found: re.Match[str], patterns: dict[str, str]) -> str:
    """The key of the pattern that matched."""
    return next(what for number, what in enumerate(patterns) if found[f"n{number}"])


_BACKUP = r"(\.(bak|backup|old|orig|save|gz|\d+)|~)*"
_SECRET_NAMES = {
    "a private key": r"id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]*)?|ssh_host_\w+_key|secring\.\w+|.+\.(ppk|p8|pk8)",
    "a key store": r".+\.(p12|pfx|jks|jceks|keystore|keytab|kdbx?|keychain(-db)?|1pif|1pux)|key[34]\.db|wallet\.dat",
    "an environment file": r".*\.env|\.envrc|\.env\..+|.*\.env\.(local|dev|development|test|staging|prod|production)",
    "Terraform's state or variables": r".*\.(tfstate(\.\d+)?|tfvars)(\.json)?",
    "credentials": r"[._]?(netrc|pgpass|htpasswd|npmrc|pypirc|git-credentials|s3cfg)|pgpass\.conf|(.+\.)?kubeconfig"
    r"|logins\.json|client_secret.*\.json|.*accesskeys\.csv|wp-config\.php",
}
_SECRET_NAME = re.compile(_any_of(_SECRET_NAMES) + _BACKUP)
# A file of such a name may also be an essay on passwords, a quiz's answers or a slide show, so its content decides.
_SUSPECT_NAME = re.compile(
    r"((.*[ ._-])?(credentials?|creds|secrets?|passwords?|passwd|token|(api|access|private|secret)[ _-]?keys?"
    r"|(recovery|backup)[ _-]?codes)(\.(txt|json|ya?ml|toml|ini|cfg|conf|properties|xml))?|g?shadow|.+\.key)" + _BACKUP
)

# The lines of a key may be indented, quoted in a mail, in markup, or joined by the \n of a JSON string.
_GAP = r"(?:[\s>\"',]|\\[nr]|<br/?>|</?p>|&gt;)*+"
_PRIVATE_KEY = re.compile(
    r"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?[- ]{4,5}(?:[\s>]++[\w-]++: [^\n]{0,200}+){0,4}"
    rf"(?P<secret>(?:{_GAP}[A-Za-z0-9+/=]{{32,}}+)++(?:(?:{_GAP}[A-Za-z0-9+/=]++){{1,2}}(?={_GAP}----))?)"
)
_OTHER_KEY = re.compile(r"(?m)^(PuTTY-User-Key-File-\d: |AGE-SECRET-KEY-1[0-9A-Z]{58})")
_OPENINGS = {
    "Terraform's state": r'\s*+\{\s*"version": ?\d+,\s*"terraform_version":',
    "a browser's cookies": r"# (Netscape )?HTTP Cookie File",
    "a password manager's export": r"\s*+(<\?xml[^>]*>\s*)?<(KeePassFile|pwlist|passwordsafe)\b",
    "a private key": r'(?s:(?=\s*+\{.*?"kty" ?:).*?)"[dk]" ?: ?"[\w-]{20}',  # a JSON Web Key
    "an access token": r"\s*+(gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk[-_]|hf_|npm_|pypi-|AIza|eyJ)[\w.-]{30,}\s*\Z",
}
_OPENING = re.compile(_any_of(_OPENINGS))

# A file of settings is a secret if one of them is a credential, and its value is no placeholder.
_SECRET_WORD = (
    r"(?:passw(?:or)?d|passphrase|[_.-](?:pass|pwd|auth)|secret|token|(?:api|access|secret|private)[_.-]?key|key-data"
    r"|(?-i:_KEY|_KEY_BASE))"
)
_CREDENTIAL = re.compile(
    rf"(?im){_SECRET_WORD}[\"']?[ \t]*[:=][ \t]*[\"']?(?P<value>[^\s\"',;]{{4,}}+)(?:[\"']|[,;]?[ \t]*(?:#|$))"
    r"|://[^\s/:@]*+:(?P<password>[^\s/@]++)@|^machine\s+\S+\s+login\s+\S+\s+password\s+(?P<netrc>\S+)"
    rf"|{_SECRET_WORD}>(?P<element>[^\s<]{{4,}}+)</"
)
_CLUES = Clues("key", "pass", "pwd", "auth", "secret", "token", "://")
"""A private key or a credential has one of these. Most texts have none, and are spared the patterns."""
_PLACEHOLDER = re.compile(
    r"(?i)[$<{%\[(/.*].*|.*[(\[].*[)\]]|x+|true|false|null|none|string|required|optional|password|secret|token"
    r"|(your|my|change|replace|example)[\w-]*"
)
_SETTING = re.compile(
    r"(export |set |- )?[\"']?[\w./@:-]{1,200}[\"']?\s*[:=]|[\[\]{}]|\w+://|(machine|login|password) "
    r"|<[\w/?][^<>]*>(?:[^\s<>]*<[^<>]*>)*$"
)
_SHELL_SCRIPT = re.compile(r"#!.*sh\b")
_MIN_SETTINGS_SHARE = 0.7
_FIRST_LINES = 10

_MAIL_HEADER = re.compile(r"(?im)^(received|message-id|subject|return-path):")
_SENTENCE = re.compile(r"(?:\b[^\W\d_]++,? ){5}[^\W\d_]++|(?: [^\W\d_]++){2}[.!?]$|[\u3040-\u9fff]{12}")
_ZIP, _TAR_MAGIC_AT = b"PK\x03\x04", 257
_COMMENT = ("#", ";", "//", "---")
_TEXT_OF_RECORDS = re.compile(r'"(text|body|content|abstract|title)"\s*:')


def as_secret(location: str, name: str, head: bytes) -> Skipped | None:
    """The entry to list if a file holds secrets. `name` is without folders, and `head` its first `HEAD_BYTES`."""
    what = _by_name(name.lower(), head) or (_may_be_plain(name, head) and _by_content(head[:HEAD_BYTES]))
    return Skipped(location, f"it looks like {what}: name the file itself to read it", KIND) if what else None


def without_private_keys(document: Document) -> Document:
    """The document with any private key in it masked, or the same object if it has none."""
    return _masked(document, partial(_PRIVATE_KEY.sub, _stars)) if "PRIVATE KEY" in document.text else document


def without_logins(document: Document) -> Document:
    """The document with the login of each URL in it masked, or the same object if it has none."""
    document = _masked(document, mask_logins)
    if not any("://" in value for values in document.fields.values() for value in values):
        return document
    return replace(document, fields={name: tuple(map(mask_logins, values)) for name, values in document.fields.items()})


def _by_name(name: str, head: bytes) -> str:
    if found := _SECRET_NAME.fullmatch(name):
        return _description(found, _SECRET_NAMES)
    if _SUSPECT_NAME.fullmatch(name) and head.strip() and not head.startswith(_ZIP):
        return "" if _is_prose(_lines(rough_text(head))) else "a private key" if ".key" in name else "credentials"
    return ""


def _may_be_plain(name: str, head: bytes) -> bool:
    """An archive or a formatted document is never left out for its start: its members are tested, and keys masked."""
    format = BY_SUFFIX.get(suffix_of(name))
    is_archive = head.startswith(_ZIP) or head.startswith(b"ustar", _TAR_MAGIC_AT)
    return (format is None or format.name in ("text", "json")) and not is_archive


def _by_content(head: bytes) -> str:
    text = rough_text(head)
    if found := _OPENING.match(text):
        return _description(found, _OPENINGS)
    if not _CLUES.occur_in(text.lower()):
        return ""
    if ("PRIVATE KEY" in text and _PRIVATE_KEY.search(text)) or ("-K" in text and _OTHER_KEY.search(text)):
        return "" if _is_prose(_lines(text)) or _holds_documents(text) else "a private key"
    lines = _lines(text)
    if _SHELL_SCRIPT.match(text):  # what it exports are its settings
        lines = [line for line in lines if line.startswith("export ")]
    if not (_are_settings(lines[:_FIRST_LINES]) and _are_settings(lines)) or _holds_documents(text):
        return ""
    values = (found[found.lastindex or 0] for found in _CREDENTIAL.finditer("\n".join(lines)))
    return "" if all(map(_PLACEHOLDER.fullmatch, values)) else "settings with a password or token"


def _lines(text: str) -> list[str]:
    """The lines that are neither empty nor comments."""
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith(_COMMENT)]


def _are_settings(lines: list[str]) -> bool:
    return sum(bool(_SETTING.match(line)) for line in lines) >= _MIN_SETTINGS_SHARE * len(lines)


def _is_prose(lines: list[str]) -> bool:
    """Whether sentences make up a good part of the text."""
    return 3 * sum(len(line) for line in lines if _SENTENCE.search(line)) > sum(map(len, lines))


def _holds_documents(text: str) -> bool:
    """Mail and records look like settings, and one password in them must not cost the whole file."""
    return bool(_MAIL_HEADER.search(text) or _TEXT_OF_RECORDS.search(text))


def _masked(document: Document, mask: Callable[[str], str]) -> Document:
    title, text, html = mask(document.title), mask(document.text), mask(document.html)
    unchanged = (title, text, html) == (document.title, document.text, document.html)
    return document if unchanged else replace(document, title=title, text=text, html=html)


def _stars(key: re.Match[str]) -> str:
    """Puts stars for the characters of a private key. Lengths stay, and so do the zones' offsets."""
    header = key[0][: key.start("secret") - key.start()]
    return header + re.sub(r"(<\w*/?\w*>|&gt;|\s)|.", lambda part: part[1] or "*", key["secret"])
