"""From the bytes of a CSV or Excel file to typed columns. `ingest.files` is the way in."""
