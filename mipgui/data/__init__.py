"""Cohorts: reading them from files, choosing their groups, and matching their features."""
