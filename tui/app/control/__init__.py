"""The one place that changes the state, in answer to messages."""
