"""Measurements on real cohorts; docs/validation.md and docs/performance.md hold their figures."""
