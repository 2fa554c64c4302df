"""A project's calls or clips as cards, to be judged a page at a time."""
