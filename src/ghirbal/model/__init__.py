"""A trained model: scoring, decisions, explanations and its file."""
