"""Bringing in other programs' tables, and sheets of metadata."""
