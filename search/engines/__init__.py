"""Web search engines, one a module, and what they share."""
