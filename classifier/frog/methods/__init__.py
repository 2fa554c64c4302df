"""The ways to learn clip tags. `registry` lists them."""
