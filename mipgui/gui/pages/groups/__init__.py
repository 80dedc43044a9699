"""The Groups step."""
