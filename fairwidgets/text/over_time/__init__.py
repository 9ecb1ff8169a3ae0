"""A trend in words."""
