"""Seeded, simulated recordings of mouse calls whose boxes, contours and types are known."""
