"""A collection's SQLite file: its documents, its manifest and their migrations."""
