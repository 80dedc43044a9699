"""What pages are built from. None of it knows about studies."""
