"""Reads plain text, Markdown and reStructuredText, and finds the quotes and signatures of plain messages."""
