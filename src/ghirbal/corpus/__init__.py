"""What is true of a set of posts before any question is asked."""
