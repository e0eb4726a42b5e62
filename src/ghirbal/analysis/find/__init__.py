"""`find`: the posts that a query asks for."""
