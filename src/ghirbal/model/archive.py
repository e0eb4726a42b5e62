"""The container of a model file: a zip of one JSON document and arrays of numbers."""

import io
import json
import math
import zipfile
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ghirbal.errors import LimitError
from ghirbal.limits import MAX_MODEL_BYTES, MAX_MODEL_HEADER_BYTES
from ghirbal.messages import say

HEADER = "model.json"


def pack(header: dict[str, Any], arrays: dict[str, NDArray]) -> bytes:
    """The same header and arrays always give the same bytes."""
    members = {HEADER: json.dumps(header, allow_nan=False, default=np.generic.item).encode()}
    for name, array in arrays.items():
        npy.write_array(member := io.BytesIO(), np.asarray(array, order="C"), (1, 0), allow_pickle=False)
        members[f"{name}.npy"] = member.getvalue()
    _refuse_large({name: len(data) for name, data in members.items()}, "The model")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return file.getvalue()


def open_archive(file: BinaryIO, name: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(file)
    members = archive.infolist()
    _refuse_large({member.filename: member.file_size for member in members}, name)
    # Python bounds what it unpacks at once only for these two.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise ValueError("it uses an unknown compression")
    return archive


def read_header(archive: zipfile.ZipFile) -> Any:
    return json.loads(_read(archive, HEADER))


def read_arrays(archive: zipfile.ZipFile) -> dict[str, NDArray]:
    names = [name for name in dict.fromkeys(archive.namelist()) if name.endswith(".npy")]
    return {name.removesuffix(".npy"): _array(_read(archive, name), name) for name in names}


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    # Asking for the stated size, not for all, stops a member that lies about it.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)


def _array(data: bytes, name: str) -> NDArray:
    file = io.BytesIO(data)
    npy.read_magic(file)
    shape, by_columns, dtype = npy.read_array_header_1_0(file)
    if by_columns or dtype.kind not in "biuf" or math.prod(shape) * dtype.itemsize != len(data) - file.tell():
        raise ValueError(f"{name} is not a plain array of numbers")
    return np.frombuffer(data, dtype, offset=file.tell()).reshape(shape).astype(dtype.newbyteorder("="))


def _refuse_large(sizes: dict[str, int], name: str) -> None:
    for what, size, limit in (
        (say("model.unpacks_to"), sum(sizes.values()), MAX_MODEL_BYTES),
        (say("model.has_a_header_of"), sizes.get(HEADER, 0), MAX_MODEL_HEADER_BYTES),
    ):
        if size > limit:
            raise LimitError(say("model.too_large", name=name, what=what, size=size, limit=limit))
