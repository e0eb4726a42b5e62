"""From words to features."""
