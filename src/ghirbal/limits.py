"""Sizes past which input is refused. Each is well above real use."""

MAX_TEXT_BYTES = 2**20
MAX_TOPICS = 1_000
MAX_MODEL_BYTES = 2**30
MAX_MODEL_HEADER_BYTES = 2**24
# Related pairs of terms, and weights in one enriched matrix.
MAX_TOLERANCE_ENTRIES = 50_000_000
# The service and the page, which holds its posts in memory.
MAX_REQUEST_BYTES = 2**24
MAX_REQUEST_TEXTS = 50_000
MAX_UPLOAD_BYTES = 2**30
MAX_PAGE_POSTS = 2_000_000
MAX_TOPIC_NAME_LENGTH = 100
# `stories` holds its posts in memory too.
MAX_STORY_POSTS = 10_000_000
MAX_RANK = 2_000
# Files. A JSON value is read whole; the items of a top-level array count one by one.
MAX_COLUMNS = 2_000
MAX_ROW_BYTES = 2**24
MAX_JSON_VALUE_LENGTH = 2**27
MAX_JSON_DEPTH = 100
MAX_WORKBOOK_BYTES = 2**30
MAX_SHEET_CELLS = 50_000_000
