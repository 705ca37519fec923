"""All that faces the terminal: the app and the commands."""

DEFAULT_COLLECTION = "default"
