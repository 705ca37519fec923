"""A collection whose documents lie in an OpenSearch cluster."""
