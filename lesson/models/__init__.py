"""Counts into probabilities, and what is done with them: scoring, sampling and export."""
