"""Charts. A view describes a `Figure`; `families.py` says in Altair how each kind is drawn."""
