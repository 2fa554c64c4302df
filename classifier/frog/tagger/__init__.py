"""The default tagger. `docs/frog.md` says how its parts fit together."""
