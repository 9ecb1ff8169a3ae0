"""One small class per view. js/src/views has a component of the same name for each."""
