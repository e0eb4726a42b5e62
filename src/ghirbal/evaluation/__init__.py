"""Score a model or a method against labelled texts."""
