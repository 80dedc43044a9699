"""From the bytes of a user's files to count tables and the records that describe their rows and columns."""
