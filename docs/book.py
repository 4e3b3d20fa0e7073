"""Build the course and the docs as a static site. Any warning, such as a broken link, is an error.

    pip install -e ".[book]"
    python docs/book.py OUT

The pages are laid out in a scratch folder as their files are here, so every link works as it is.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from book_lessons import lesson_page
from sphinx.cmd.build import build_main

import lstm_da
from lstm_da.course.exercises import LESSONS

ROOT = Path(__file__).resolve().parents[1]
AS_THEY_ARE = [
    *("docs/*.md", "docs/*.png", "tutorials/solutions/problems.md", "data/README.md"),
    *("CHANGELOG.md", "LICENSE*", "lstm_da/tagging/transcripts/known.toml"),
]
SOURCE_FILES = [
    *("tutorials/whole_paper.py", "lstm_da/nn/[a-z]*.py", "lstm_da/models/[a-z]*.py"),
    *("lstm_da/training/[a-z]*.py", "lstm_da/scoring.py", "lstm_da/experiments/statistics.py"),
    "tutorials/projects/*.py",
]
MANUAL = """results paper scoring training your-own tagging explain model-card speed formats
development""".split()
CONFIGURATION = f"""
project, release, html_title = "lstm_da", "{lstm_da.__version__}", "Build an LSTM"
extensions = ["myst_nb", "sphinx-mathjax-offline"]
myst_enable_extensions, myst_heading_anchors = ["dollarmath"], 3
nb_execution_mode, nb_render_markdown_format = "off", "myst"
exclude_patterns, html_extra_path = ["downloads", "extra"], ["extra"]
html_theme, html_copy_source, html_show_copyright = "sphinx_book_theme", False, False
html_theme_options = dict(use_download_button=False, navbar_persistent=[], footer_content_items=[])
html_static_path, html_css_files = ["book.css"], ["book.css"]
"""


def files(patterns: list[str]) -> list[str]:
    return [path.relative_to(ROOT).as_posix() for p in patterns for path in sorted(ROOT.glob(p))]


def contents() -> str:
    lessons = [f"tutorials/{lesson}" for lesson in LESSONS]
    parts = {
        "The LSTM": lessons[:5],
        "The paper": lessons[5:9],
        "Going further": lessons[9:],
        "For a class": ["docs/teaching", "docs/problems", "tutorials/solutions/problems"],
        "Reference": [*(f"docs/{page}" for page in MANUAL), "data/README", "CHANGELOG", "source"],
    }
    return "".join(toctree(pages, ":hidden:", f":caption: {part}") for part, pages in parts.items())


def toctree(pages: list[str], *options: str) -> str:
    return "\n".join(["", "```{toctree}", *options, "", *pages, "```", ""])


def lay_out(folder: Path) -> None:
    def place(name: str) -> Path:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        return folder / name

    for name in files(AS_THEY_ARE):
        shutil.copy(ROOT / name, place(name))
    shutil.copy(ROOT / "docs/book.css", place("book.css"))
    place("conf.py").write_text(CONFIGURATION, "utf-8")
    front = place("docs/front.md").rename(place("index.md"))
    front.write_text(front.read_text("utf-8").replace("](../", "](") + contents(), "utf-8")

    # A link to x.py finds the page x.py.md.
    for name in files(SOURCE_FILES):
        code = (ROOT / name).read_text("utf-8")
        place(f"{name}.md").write_text(
            f"# `{Path(name).name}`\n\n`{name}`\n\n````python\n{code}````", "utf-8"
        )
    place("source.md").write_text("# The source\n" + toctree(files(SOURCE_FILES)), "utf-8")

    for lesson in LESSONS:
        nbformat.write(lesson_page(lesson), place(f"tutorials/{lesson}.ipynb"))
        shutil.copy(ROOT / f"tutorials/{lesson}.ipynb", place(f"downloads/{lesson}.ipynb"))
        worked = ROOT / f"tutorials/solutions/{lesson}.ipynb"
        shutil.copy(worked, place(f"downloads/worked/{lesson}.ipynb"))

    turns = [line.split(": ") for line in (ROOT / "docs/call.txt").read_text("utf-8").splitlines()]
    lstm_da.load().explain(turns).save(place("extra/inside.html"))


def main(out: str) -> int:
    with TemporaryDirectory() as scratch:
        lay_out(folder := Path(scratch, "book"))
        doctrees = str(Path(scratch, "doctrees"))
        return build_main(["--quiet", "--fail-on-warning", "-d", doctrees, str(folder), out])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
