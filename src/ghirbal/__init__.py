"""Sort short Arabic texts into topics."""
