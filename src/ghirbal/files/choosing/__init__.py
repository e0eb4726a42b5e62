"""Which sheets, records, header and columns are meant: by content first, and by name second."""
