"""From one grid to a count table, or to records of samples or features."""
