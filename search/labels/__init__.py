"""Names groups in their documents' own words."""
