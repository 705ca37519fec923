"""The indexes that answer queries: Whoosh on this machine, or OpenSearch."""
