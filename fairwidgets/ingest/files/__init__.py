"""From the bytes of a file to typed columns. `tables` is the way in.

`archives` unpacks it, and `formats` tells what kind of file it is. Parquet and the files of
statistics programs store their types, so `typed_formats` reads them in one step. Text files and
workbooks take two:

1. `delimited` or `workbooks` finds the header and the rows of data, and gives a `FileTable`,
   whose cells are still as they were written.
2. `interpret` turns each column of cells into numbers, truth values, dates or text.
"""
