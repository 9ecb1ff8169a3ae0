"""Numbers and sentences in plain words, and the HTML that needs no script."""
