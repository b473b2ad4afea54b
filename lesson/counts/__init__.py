"""Counting n-grams in token ids. Start at `counting.py`."""
