"""Finding a corpus, and reading it into counts."""
