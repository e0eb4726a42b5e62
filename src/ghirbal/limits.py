"""Sizes past which input is refused. Each is well above real use."""

MAX_TEXT_BYTES = 2**20
MAX_TOPICS = 1_000
MAX_MODEL_BYTES = 2**30
MAX_MODEL_HEADER_BYTES = 2**24
# Related pairs of terms, and weights in one enriched matrix.
MAX_TOLERANCE_ENTRIES = 50_000_000
