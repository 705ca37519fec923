"""Reads files of records, bibliographies, and tables of numbers."""
