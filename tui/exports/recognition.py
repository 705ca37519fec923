"""Tells an earlier export, which may be replaced, from a file that holds somebody's work."""

import re
import zlib
from pathlib import Path

_CHECKSUM = re.compile(rb"<!-- alphacut export ([0-9a-f]{8}) -->\n")
_CHECKSUM_LENGTH = len(b"<!-- alphacut export 00000000 -->\n")
_SUMMARY = r"(?:[\d,]+ of )?[\d,]+ documents? in [\d,]+ groups?[^\n]*"

# The whole of each format, as it is written without a checksum. CSV and JSON have no room for one, and the first
# release wrote none.
_SHAPES = {
    ".md": rf"# [^\n]*\n\n{_SUMMARY}\n(?:(?:#+ [^\n]*\([\d,]+\)|Key terms: [^\n]*|- [^\n]*|)\n)*+",
    ".html": rf"<!doctype html>\n.*?</style></head>\n<body><h1>[^\n]*</h1><p>{_SUMMARY}\n.*\n</body></html>\n",
    ".csv": '\ufeff"group","level","membership","id","title","location","snippet"(?:,"author","date","tags","note")?'
    + r'\r\n(?:"[^\n]*"\r\n)*+',
    ".json": r'\{"query": "[^\n]*?, "outliers": \[[^\n]*, "bridges": \[[^\n]*\}\n',
}


def with_checksum(text: str) -> str:
    """An HTML or Markdown export with a closing comment, by which any later edit shows."""
    return f"{text}<!-- alphacut export {zlib.crc32(text.encode(errors='replace')):08x} -->\n"


def is_replaceable(path: Path) -> bool:
    """Whether nothing would be lost with the file: it is absent, empty, or an export that nobody has added to."""
    if not path.exists():
        return True
    try:
        if not path.is_file():
            return False
        data = path.read_bytes()
    except OSError:
        return False
    if checksum := _CHECKSUM.fullmatch(data[-_CHECKSUM_LENGTH:]):
        return zlib.crc32(data[:-_CHECKSUM_LENGTH]) == int(checksum[1], 16)
    shape = _SHAPES.get(path.suffix.lower(), "")
    return not data or bool(re.fullmatch(shape, data.decode(errors="replace"), re.DOTALL))
