"""Turns text, numbers and points into lines of the terminal. Nothing here knows the state of the app."""
