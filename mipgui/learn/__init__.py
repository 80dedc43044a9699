"""Classifiers, compiled trees, REFS, folds, metrics and intervals."""
