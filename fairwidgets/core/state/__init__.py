"""What the user has chosen: one table of fields, and the ways to change and store them."""
