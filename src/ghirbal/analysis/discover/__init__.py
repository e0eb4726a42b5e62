"""`discover`: the topics of posts that nobody has labelled."""
