"""Homework and its marking, and the lessons as web pages."""
