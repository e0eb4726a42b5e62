"""`stories`: what happened, when, how big, and who carried it."""
