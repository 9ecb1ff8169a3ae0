"""From any frame, array or file to validated columns, and from those to counts."""
