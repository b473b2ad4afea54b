"""Small tools that know nothing of n-grams."""
