"""Files that the page sends. They are held in memory, and never reach the disk."""

from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from ghirbal.errors import InputError
from ghirbal.messages import say

Uploads = dict[str, bytes]
_SIZES = TypeAdapter(list[tuple[str, NonNegativeInt]])


def unpacked(body: bytes) -> Uploads:
    """A line of JSON with each file's path and size, and then their bytes in turn.

    A multipart form would do, but its parser spools large files to the disk.

    >>> unpacked(b'[["a.txt", 2], ["b/c.txt", 3]]\\nhiyou')
    {'a.txt': b'hi', 'b/c.txt': b'you'}
    """
    files, start = {}, body.find(b"\n") + 1
    try:
        sizes = _SIZES.validate_json(body[:start])
    except ValidationError as error:
        raise InputError(say("web.bad_upload")) from error
    for name, size in sizes:
        files[name], start = body[start : start + size], start + size
    if start != len(body) or len(files) < len(sizes):
        raise InputError(say("web.bad_upload"))
    return files
