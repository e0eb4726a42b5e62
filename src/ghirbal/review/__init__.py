"""A review of posts: its log, its database, its order, and the models trained from it."""
