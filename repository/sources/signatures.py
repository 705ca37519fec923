"""The signature of a file in the manifest, which tells whether it must be read again.

It is the file's size, its modification time and the version of its readers, parted by spaces. A last word may say
what OCR has looked at. Release 1 wrote only the first two, so its files are read again.
"""

from repository.readers.registry import reader_version
from repository.sources.walk import Found

OCR_OF_SCANS = " scans"
OCR_OF_PICTURES = " pictures"
"""OCR has looked at its scans and at its pictures."""


def signature_of(file: Found) -> str:
    return f"{file.size} {file.mtime_ns} {reader_version(file.path)}"


def size_and_time(signature: str) -> str:
    """The part of a signature that stays when the file is moved, or its reader improves."""
    return " ".join(signature.split()[:2])


def file_of(path: str, signature: str) -> Found:
    return Found(path, *map(int, signature.split()[:2]))
