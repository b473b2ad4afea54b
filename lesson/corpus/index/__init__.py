"""A big text on disk, as suffix arrays in shards. docs/corpora.md describes the folder."""
