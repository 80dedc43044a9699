"""From the tables of several files to one cohort."""
