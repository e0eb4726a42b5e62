"""Changing a trained model: corrections and new topics."""
