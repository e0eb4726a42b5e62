"""Questions about a whole file, for the command, Python and the page alike."""
