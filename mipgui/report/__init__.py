"""What the window and the report show, and its export."""
