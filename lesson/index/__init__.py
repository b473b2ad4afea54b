"""A big text on disk, as suffix arrays in shards. docs/formats.md describes the folder."""
