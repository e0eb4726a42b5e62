"""From held-out scores to probabilities, and to the confidence from which an answer is sure."""
