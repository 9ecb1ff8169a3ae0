"""`fw.explore`: a form that asks which column is which, and then shows the Explorer.

`sources` opens the data, `answers` holds what has been said, and `call` makes of that an audit
and its code. `questions` says what to ask next, and `interview` ties these together for one form.
The page only draws what `requests` sends it, so every question and suggestion is written once.
"""

from fairwidgets.widgets.form.widget import explore

__all__ = ["explore"]
