"""The papers' steps from words to scores. Each is a few arrays, and treats each text on its own."""
