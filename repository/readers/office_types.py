"""Tells from its bytes which kind of office file or book a stream is."""

from typing import IO

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
RTF = b"{\\rt"
ENCRYPTED = "encrypted"

_EARLY_EXCEL = (b"\x09\x00\x04\x00", b"\x09\x02\x06\x00", b"\x09\x04\x06\x00")
_BY_STREAM = {
    "__properties_version1.0": "msg",
    "EncryptedPackage": ENCRYPTED,
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
    "Workbook": "xls",
    "Book": "xls",
}
_BY_PART = {"word/document": "docx", "ppt/presentation": "pptx", "xl/workbook": "xlsx"}
_BY_MEDIA_TYPE = {b".text": "odt", b".spreadsheet": "ods", b".presentation": "odp", b"/epub+zip": "epub"}


def office_type(stream: IO[bytes]) -> str:
    """The name of its format, ENCRYPTED, or empty. The stream is left at its start."""
    stream.seek(0)
    head = stream.read(4)
    try:
        if head == ZIP:
            return _type_of_package(stream)
        if head == COMPOUND_FILE:
            return _type_of_compound_file(stream)
        return "xls" if head in _EARLY_EXCEL else "rtf" if head == RTF else ""
    except Exception:  # a damaged file, which its reader will report
        return ""
    finally:
        stream.seek(0)


def _type_of_package(stream: IO[bytes]) -> str:
    import zipfile

    with zipfile.ZipFile(stream) as package:
        names = package.namelist()
        if "mimetype" in names:
            with package.open("mimetype") as part:
                media_type = part.read(100)
            return next((type for mark, type in _BY_MEDIA_TYPE.items() if mark in media_type), "")
    return next((type for start, type in _BY_PART.items() if any(name.startswith(start) for name in names)), "")


def _type_of_compound_file(stream: IO[bytes]) -> str:
    import olefile

    with olefile.OleFileIO(stream) as file:
        return next((type for name, type in _BY_STREAM.items() if file.exists(name)), "")
