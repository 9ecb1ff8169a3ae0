"""One file for each view. Its twin on the page has the same name, in js/src/widgets."""
