"""Reading audio, and turning it into spectrograms."""
