"""Measurements of speed, accuracy and honesty on real cohorts. See docs/contributing.md."""
