"""Turns text into analysed words: tokens, languages, stop words and stems."""
