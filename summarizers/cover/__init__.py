"""Our own system for news: the sentences that hold the bigrams a model most likely has."""
