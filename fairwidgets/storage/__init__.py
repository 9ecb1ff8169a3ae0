"""Safe reading and writing of the files that fairwidgets makes."""
