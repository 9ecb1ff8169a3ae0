"""From any frame, array or file to validated columns, and from those to counts.

`source.count` is the way in. `arguments` checks what the user passed, and `roles` settles which
column plays which part. Rows that fit in memory are then counted by `memory`, after `files` has
read them if they came as a file. Lazy frames and large Parquet files are counted by `engines`. The
other modules say what a column's values mean, so that both ways of counting agree.
"""
