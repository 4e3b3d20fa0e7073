"""An interactive page in one piece, which can be saved, and which a notebook shows."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from lstm_da.errors import UserError
from lstm_da.files import first_bytes, require_replaceable, write_bytes

STATIC = Path(__file__).parent / "static"
MARK = '<meta name="generator" content="lstm-da explain">'  # as in document.html


class Document:
    """The `files` are its HTML, CSS and JavaScript. Its scripts find `data` under that name."""

    def __init__(self, title: str, files: Sequence[Path], data: dict[str, Any]) -> None:
        def joined(suffix: str) -> str:
            paths = [STATIC / "document.css", STATIC / "document.js", *files]
            return "\n".join(p.read_text(encoding="utf-8") for p in paths if p.suffix == suffix)

        self.title = title
        self.html = Template((STATIC / "document.html").read_text(encoding="utf-8")).substitute(
            title=escape(title),
            style=joined(".css"),
            body=joined(".html"),
            # With no "<" in it, nothing that a user wrote can end the element that holds it.
            data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c"),
            script=joined(".js"),
        )

    def save(self, path: str | Path) -> None:
        require_place_for_page(path := Path(path))
        write_bytes(path, self.html.encode(errors="replace"))

    def _repr_html_(self) -> str:
        """In a frame, the page's scripts run, and its styles and keys are not the notebook's."""
        return (
            f'<iframe title="{escape(self.title)}" style="width:100%;height:800px;border:0" '
            f'srcdoc="{escape(self.html)}"></iframe>'
        )

    def __repr__(self) -> str:
        return f'<{self.title}: a page to see in a notebook, or to .save("page.html")>'


def require_place_for_page(path: Path) -> None:
    """A page may replace an earlier one, and nothing else."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{path}: the page's name must end in .html")
    require_replaceable(path, "a page from explain", lambda p: MARK.encode() in first_bytes(p))
