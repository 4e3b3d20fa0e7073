"""Arrays and a JSON header in one .npz file, with no pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy import ndarray

from lstm_da.errors import UserError
from lstm_da.files import replacing

VERSION = 4


def write_archive(
    path: Path, kind: str, header: Mapping[str, Any], arrays: Mapping[str, ndarray]
) -> None:
    header = {"format": f"lstm_da {kind}", "version": VERSION, **header}
    text = json.dumps(header, default=np.generic.item)
    contents: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, **contents)


def read_archive(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, ndarray]]:
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            header = json.loads(arrays.pop("header").tobytes())
            ours, newer = header["format"] == f"lstm_da {kind}", header["version"] > VERSION
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, KeyError, TypeError):
            ours = newer = False
    if not ours:
        raise UserError(f"{path}: this is not an lstm_da {kind} file, or it is damaged")
    if newer:
        raise UserError(
            f"{path}: a newer lstm_da wrote this file, in format {header['version']}; "
            f"this one reads up to format {VERSION}, so upgrade it"
        )
    return header, arrays
