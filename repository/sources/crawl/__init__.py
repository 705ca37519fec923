"""Crawls sites into a collection: politely, within bounds, and so that it can resume."""
