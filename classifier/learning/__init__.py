"""What every learner shares, whichever animal it is for."""
