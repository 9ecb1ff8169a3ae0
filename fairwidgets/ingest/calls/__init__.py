"""Calls of `Audit` that cannot work. Each is refused with the call to write in its place."""
