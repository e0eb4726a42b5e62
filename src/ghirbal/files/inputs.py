"""What may be given to be read: paths, standard input or file objects, alone or several."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO

from ghirbal.files.containers.folder import files_in_folder, identity, uploaded_folder
from ghirbal.files.containers.streams import Stream
from ghirbal.files.notes import refusal
from ghirbal.messages import say

OneInput = str | os.PathLike[str] | IO[bytes]
Input = OneInput | Iterable[OneInput] | Mapping[str, IO[bytes]]


def streams_of(given: Input) -> list[Stream]:
    """A file that is named twice, under any names, comes once."""
    if isinstance(given, Mapping):
        files = [Stream.of_upload(file, name) for name, file in given.items()]
        return [uploaded_folder(files)] if any("/" in name for name in given) else _at_least_one(files)
    ones: list = [given] if isinstance(given, str | os.PathLike) or hasattr(given, "read") else list(given)
    distinct: dict[object, Stream] = {}
    for place, one in enumerate(ones, 1):
        if not isinstance(one, str | os.PathLike):
            distinct[one] = Stream.of(one, say("files.numbered_file", number=place) if ones[1:] else None)
        elif os.fspath(one) == "-":
            distinct["-"] = Stream.of(None)
        else:
            distinct.setdefault(identity(path := Path(one).expanduser()), Stream.of(path))
    files = _at_least_one(_without_twins(distinct) if ones[1:] else list(distinct.values()))
    if len({file.name for file in files}) < len(files):
        return [replace(file, name=file.path.as_posix()) if file.path else file for file in files]
    return files


def _without_twins(given: dict[object, Stream]) -> list[Stream]:
    """A folder loses the files that are also named, or are in an earlier folder."""
    seen, kept = set(given), []
    for stream in given.values():
        listed = files_in_folder(stream.path) if stream.path and stream.path.is_dir() else []
        inside = {identity(file.path): file for file in listed if file.path}
        if (new := tuple(file for key, file in inside.items() if key not in seen)) or not inside:
            kept.append(replace(stream, files=new))
        seen.update(inside)
    return kept


def name_of(files: list[Stream]) -> str:
    names = [file.name for file in files]
    if len(names) > 2:
        return say("common.and_more", items=names[:1], count=len(names) - 1)
    return names[0] if len(names) == 1 else ", ".join(names)


def _at_least_one(files: list[Stream]) -> list[Stream]:
    if not files:
        raise refusal("no_files")
    return files
