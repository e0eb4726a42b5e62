"""The default method: enriched words, a linear SVM, and columns for no topic."""
