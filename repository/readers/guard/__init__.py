"""Runs readers in worker processes, within limits of time and memory."""
