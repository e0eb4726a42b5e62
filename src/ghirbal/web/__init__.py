"""The page, the review behind it, and the HTTP service."""
