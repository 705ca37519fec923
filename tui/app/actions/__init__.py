"""What the keys and the command palette do. An action reads the state, and returns a message or None."""
