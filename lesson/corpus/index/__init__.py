"""A big text on disk, as suffix arrays in shards. docs/own-text.md describes the folder."""
