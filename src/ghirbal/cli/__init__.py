"""The `ghirbal` command."""
