"""Take in a cell or a model of the user's own, given as an object or as a file."""

import sys
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from lstm_da.errors import UserError
from lstm_da.files import PACKAGE


def own_parts(source: Any, kind: Any, built_in: Collection[str]) -> dict[str, Any]:
    """What an object, or the file that `source` names, holds for each field of `kind`."""
    noun, label = kind.__name__.lower().replace("family", "model"), source
    if isinstance(source, str | Path):
        if Path(source).suffix != ".py":
            raise UserError(f"{source}: a {noun} is {', '.join(built_in)} or a FILE.py")
        source = _run_file(Path(source))
    name = str(getattr(source, "name", getattr(source, "__name__", type(source).__name__)))

    parts = {field: getattr(source, field) for field in kind._fields if hasattr(source, field)}
    parts["name"] = f"my-{name}" if name in built_in else name
    if missing := [field for field in kind._fields if field not in parts | kind._field_defaults]:
        where = label if isinstance(label, str | Path) else name
        raise UserError(f"{where}: a {noun} must define {' and '.join(missing)}")
    return parts


@contextmanager
def blaming(what: str) -> Iterator[None]:
    """Turn an error in the user's code into one message, with the last line of theirs that ran."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        lines = [
            f" ({frame.filename}, line {frame.lineno})"
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith((str(PACKAGE), sys.prefix, sys.base_prefix, "<"))
        ]
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise UserError(f"{what}: {cause}{''.join(lines[-1:])}") from error


def _run_file(path: Path) -> ModuleType:
    """Unlike an import, this reads the file afresh each time, and its functions travel whole."""
    source, module = path.read_bytes(), ModuleType("own_file")
    vars(module).update(__file__=str(path), name=path.stem)
    if (beside := str(path.resolve().parent)) not in sys.path:
        sys.path.append(beside)  # it may import its neighbours, as a script can
    with blaming(str(path)):
        exec(compile(source, str(path), "exec"), vars(module))
    return module
