"""`Audit.check` and `fairwidgets check`. `check` is the way in.

`scope` settles what is checked, and works out its gaps. `pooled` or `by_stratum` lays them out,
and `judgement` reaches the verdict. `amounts`, `stages` and `changes` add what those audits need.
"""
