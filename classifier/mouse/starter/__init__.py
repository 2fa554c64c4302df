"""Training the shipped detector and starter model, on simulated recordings alone."""
