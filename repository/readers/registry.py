"""All the formats, and what a file's name tells of them. It imports no reader, so a search can afford it."""

import zlib
from functools import cache

from repository.readers.declaration import Format
from repository.readers.office_formats import OFFICE_FORMATS, SAVE_AS
from repository.readers.text_formats import TEXT_FORMATS

FORMATS = {format.name: format for format in (*OFFICE_FORMATS, *TEXT_FORMATS)}
"""In the order in which they sniff."""
BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes.split()}
BY_MEDIA_TYPE = {media_type: format for format in FORMATS.values() for media_type in format.media_types}
CONVERSIONS = {suffix: target for target, suffixes in SAVE_AS.items() for suffix in suffixes.split()}

COMPRESSIONS = ("gz", "bz2", "xz")

TYPES = tuple(dict.fromkeys(format.type for format in FORMATS.values() if format.type))
TYPE_ALIASES = {
    alias: format.type
    for format in FORMATS.values()
    for alias in f"{format.suffixes} {format.aliases}".split()
    if format.type and alias not in TYPES
}

_UNREAD = {
    "picture": "png jpg jpeg gif bmp ico webp tif tiff heic avif svg svgz psd xcf eps raw cr2 nef emf wmf",
    "recording": "mp3 mp4 m4a m4v wav flac ogg opus aac avi mov mkv webm wmv mpg mpeg",
    "archive": "zst rar dmg iso img",
    "program": "exe dll so dylib o a lib class pyc pyo wasm bin mo jar whl deb rpm apk",
    "data file": "db sqlite sqlite3 npy npz pkl pickle parquet h5 pt onnx safetensors inv",
    "page asset": "css js mjs map woff woff2 ttf otf eot",
}
_UNREAD_KINDS = {suffix: kind for kind, suffixes in _UNREAD.items() for suffix in suffixes.split()}


def suffix_of(path: str) -> str:
    """The suffix that names the format, in lower case: "md" for a.MD.gz, and "rst" for Sphinx's a.rst.txt."""
    stem, dot, suffix = path.lower().rpartition(".")
    if suffix in COMPRESSIONS:
        stem, dot, suffix = stem.rpartition(".")
    if suffix == "txt" and stem.endswith((".rst", ".md")):
        return stem.rpartition(".")[2]
    return suffix if dot and "/" not in suffix else ""


def unread_kind(path: str) -> str:
    """What a file of this name is counted as, such as "picture", if it holds no document. Else empty."""
    return _UNREAD_KINDS.get(suffix_of(path), "")


def is_divisible(path: str) -> bool:
    """Whether several workers can each read a share of this file. One with no suffix may be a mailbox."""
    suffix = suffix_of(path)
    return BY_SUFFIX[suffix].divisible if suffix in BY_SUFFIX else not suffix


def reader_version(path: str) -> str:
    """A short checksum that changes with the version of any reader that may read this file, or a member of it."""
    suffix = suffix_of(path)
    return _version(suffix if suffix in BY_SUFFIX else "")


@cache
def candidates(suffix: str) -> tuple[Format, ...]:
    """The formats that sniff a file with this suffix. An empty one stands for all that are unknown."""
    return tuple(each for each in FORMATS.values() if each.sniff and (not suffix or suffix in each.sniffed_in.split()))


@cache
def _version(suffix: str) -> str:
    formats = [BY_SUFFIX[suffix], *candidates(suffix)] if suffix else []
    if not formats or any(format.container for format in formats):
        formats = list(FORMATS.values())
    return f"{zlib.crc32(' '.join(f'{format.name} {format.version}' for format in formats).encode()):08x}"
