"""Reads PDFs, and recognises the text of scanned pages and pictures."""
