"""From labelled calls and clips to figures, statistics and a methods paragraph."""
