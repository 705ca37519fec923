"""A collection on this machine: documents in SQLite, and a Whoosh index that is made from them."""
