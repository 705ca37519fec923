"""A typed query becomes a result set: parser, look-up and snippets."""
