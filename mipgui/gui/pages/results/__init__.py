"""The Results step."""
