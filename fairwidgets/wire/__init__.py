"""What a page is sent, and what it may ask. The build writes the page's types from these shapes."""
