"""From a file's bytes to token ids: files, then sentences, then tokens, then ids."""
