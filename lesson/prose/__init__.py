"""The pages' text, and the numbers in it."""
