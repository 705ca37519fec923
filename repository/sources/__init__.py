"""Brings a collection into step with folders and files, reading them in worker processes."""
