"""Guess which column is which. A guess is only ever shown to the user, and never acted on unseen.

`profiles` describes each column, `guesses` gives columns their roles, and `call` writes Python.
"""

from fairwidgets.ingest.suggestions.call import suggested_call

__all__ = ["suggested_call"]
