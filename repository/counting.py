"""Formats a count with its noun, as in "1,200 documents"."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
