"""Frog choruses: which species call in each 10 s clip."""
