"""Plots as SVG, drawn once for both the page and the download."""
