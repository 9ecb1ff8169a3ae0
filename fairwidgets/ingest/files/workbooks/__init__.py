"""Workbooks: xlsx, xlsb, xls and ods. `table` is the way in.

`sheets` has calamine read the cells, and `markup` finds in the XML what calamine does not tell.
"""
