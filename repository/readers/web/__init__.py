"""Reads HTML, and tells a page's content from its boilerplate."""
