"""The dialog that starts from FASTQ files."""
