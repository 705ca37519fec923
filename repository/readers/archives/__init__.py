"""Reads the members of zip, tar and 7z archives."""
