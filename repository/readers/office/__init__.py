"""Reads office documents, slides, workbooks and EPUB books."""
