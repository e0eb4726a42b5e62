"""The parts of `shares`: posteriors → likelihoods → a tally for each group → estimates and changes."""
