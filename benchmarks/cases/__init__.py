"""Every module here is loaded, and its `@case` functions are run."""
