"""Our own system: gradient boosting that builds a summary a sentence at a time."""
