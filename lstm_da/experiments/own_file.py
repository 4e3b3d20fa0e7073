"""Run a user's Python file, and record every source file that it loads.

An ordinary import keeps one module for each name, and keeps it until Python stops. Two projects
with a settings.py each would then share the first, and an edit would go unseen. So the user's
file gets an `import` of its own, which runs the files beside it afresh and for this file alone.
"""

import builtins
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any


class OwnFile:
    def __init__(self, path: Path) -> None:
        self.label = str(path)  # as the user wrote it
        self.path = path.resolve()
        self.sources = {self.path: path.read_bytes()}
        self.modules: dict[Path, ModuleType] = {}
        self.all_recorded = True  # until it imports something that is not beside it, nor a library

    def __getstate__(self) -> dict[str, Any]:
        """A worker gets the recorded sources, and runs them for itself."""
        return vars(self) | {"modules": {}}

    def module(self) -> ModuleType:
        return self._run(self.path, self.path.stem)

    def _run(self, file: Path, name: str) -> ModuleType:
        if file in self.modules:
            return self.modules[file]
        if file not in self.sources:  # a folder with no __init__.py is an empty package
            self.sources[file] = b"" if file.is_dir() else file.read_bytes()
        module = self.modules[file] = ModuleType(f"your file {name}")
        vars(module).update(
            __file__=str(file),
            __package__=name if file.name == "__init__.py" else name.rpartition(".")[0],
            __builtins__=vars(builtins) | {"__import__": self._import},
        )
        sys.modules[module.__name__] = module  # a dataclass looks for its module there
        try:
            exec(compile(self.sources[file], str(file), "exec"), vars(module))
        finally:
            del sys.modules[module.__name__]
        return module

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        """What each `import` statement in the user's files calls."""
        if level:
            name = resolve_name("." * level + name, globals["__package__"])
        top = name.partition(".")[0]
        if _is_library(top):
            return __import__(name, fromlist=fromlist)
        if not self._find(name):
            module = __import__(name, fromlist=fromlist)
            self.all_recorded = False
            return module

        module = self._neighbour(name)
        for part in fromlist or ():  # `from helpers import gates` may name helpers/gates.py
            if not hasattr(module, part) and self._find(f"{name}.{part}"):
                self._neighbour(f"{name}.{part}")
        return module if fromlist else self._neighbour(top)

    def _neighbour(self, name: str) -> ModuleType:
        """The module of this dotted name, after the packages that hold it."""
        package_name, _, last = name.rpartition(".")
        package = self._neighbour(package_name) if package_name else None
        file = self._find(name)
        assert file is not None
        module = self._run(file, name)
        if package:
            vars(package).setdefault(last, module)
        return module

    def _find(self, name: str) -> Path | None:
        place = self.path.parent.joinpath(*name.split("."))
        for file in (place / "__init__.py", place.with_suffix(".py")):
            if file in self.sources or file.is_file():
                return file
        return place if place in self.sources or place.is_dir() else None


@cache
def _is_library(name: str) -> bool:
    """Whether this is lstm_da, a part of Python, or something that pip has installed."""
    if name == "lstm_da" or name in sys.stdlib_module_names:
        return True
    spec = find_spec(name) if name != "__main__" else None
    if spec is None:
        return False
    places = [spec.origin or "", *(spec.submodule_search_locations or [])]
    return any({"site-packages", "dist-packages"} & set(Path(place).parts) for place in places)
