"""A study: its settings, running it, and its files."""
