"""Pieces that several parts draw."""
