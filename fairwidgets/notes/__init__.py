"""Notes: what one records, where they are kept, and what may be shown of them."""
