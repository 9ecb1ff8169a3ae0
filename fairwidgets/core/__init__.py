"""The numbers: counts in, tables out. No widgets, no charts, no files."""
