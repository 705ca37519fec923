"""Turns text into analysed words: tokens, languages, stop words and stems."""

VERSION = 2
"""Raise it when the same document would be analysed differently: indexes are then made again."""
