"""An audit as it is handed on: its list of notes, the saved audit and the report."""
