"""Results as self-contained HTML files, and as CSV and LaTeX."""
