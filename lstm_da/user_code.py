"""Load a user's code, such as a cell or a model, together with the modules that lie beside it."""

import sys
from collections.abc import Callable, Container, Iterator
from contextlib import chdir, contextmanager
from functools import wraps
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from lstm_da.errors import UserError, reporting_errors


class UserFile(NamedTuple):
    """A file with its text. A worker runs this text, even if the file has been edited since."""

    path: Path
    text: bytes


def read_if_file(source: Any) -> Any:
    """A `UserFile` for the name of a Python file. Anything else stays as it is."""
    if isinstance(source, str | Path) and Path(source).suffix == ".py":
        return UserFile(Path(source).resolve(), Path(source).read_bytes())
    return source


def fields_of(source: Any, kind: Any, noun: str) -> dict[str, Any]:
    """What a `UserFile` or an object holds for each field of `kind`, a `Cell` or a `Family`."""
    if isinstance(source, UserFile):
        label, name = source.path.name, source.path.stem
        with reporting_errors(label):
            holder = _import(source)
    else:
        label = name = getattr(source, "__name__", type(source).__name__)
        holder = source

    fields = {"name": name}
    for field in kind._fields:
        if hasattr(holder, field):
            value = getattr(holder, field)
            if isinstance(source, UserFile) and callable(value):
                value = _called_in(source.path.parent, value)
            fields[field] = value
    fields["name"] = str(fields["name"])

    required = [field for field in kind._fields if field not in kind._field_defaults]
    if missing := [field for field in required if field not in fields]:
        raise UserError(f"{label}: a {noun} must define {' and '.join(missing)}")
    return fields


def _import(file: UserFile) -> ModuleType:
    """Import the file afresh, and with it any of the files beside it that it imports."""
    spec = spec_from_file_location(f"your file {file.path.stem}", file.path)
    assert spec is not None
    module = sys.modules[spec.name] = module_from_spec(spec)  # a dataclass looks for it there

    _put_first_on_path(file.path.parent)
    # A cached .pyc would hide an edit that is made within the same second.
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(file.text, file.path, "exec"), vars(module))
    finally:
        sys.dont_write_bytecode = usual
        del sys.modules[spec.name]
        _forget_modules_in(file.path.parent)
    return module


def _called_in(folder: Path, function: Callable[..., Any]) -> Callable[..., Any]:
    """An `import` inside the function must find its own project's files too."""
    first_on_path = str(folder)

    @wraps(function)
    def called(*arguments: Any, **named: Any) -> Any:
        if sys.path[0] != first_on_path:
            _put_first_on_path(folder)
        return function(*arguments, **named)

    return called


def _put_first_on_path(folder: Path) -> None:
    """As when Python runs a script, `import` then looks in this folder first."""
    others = [entry for entry in sys.path if entry != str(folder)]
    sys.path[:] = [str(folder), *others]
    sys.path_importer_cache.pop(str(folder), None)  # it may have gained a file
    _forget_modules_in(folder)


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Let a notebook's code find the files and modules that lie beside it, and nobody else's."""
    usual_path, usual_modules = list(sys.path), set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        with chdir(folder):
            yield
    finally:
        sys.path[:] = usual_path
        _forget_modules_in(folder, but=usual_modules)


def _forget_modules_in(folder: Path, but: Container[str] = ()) -> None:
    """Python keeps one module for each name. Without this, two projects would share a settings.py.

    Python's own modules, installed packages and lstm_da stay, whatever the folder holds.
    """
    names = {file.stem for file in folder.glob("*") if file.suffix in (".py", "")}
    names -= {"__main__", "lstm_da", *sys.stdlib_module_names}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in names and name not in but:
            place = Path(getattr(module, "__file__", None) or "")
            if not {"site-packages", "dist-packages"} & set(place.parts):
                del sys.modules[name]
