"""Meaning as vectors: the embedding model, a collection's vectors, and search by them."""
