"""From FASTQ files to a count table, through DADA2."""
