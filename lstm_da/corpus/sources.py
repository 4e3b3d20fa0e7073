"""Turn what the user gave as `--corpus` into train, dev and test conversations."""

import sys
from itertools import combinations
from pathlib import Path

from lstm_da.corpus.dialog import Conversation, Corpus
from lstm_da.corpus.labelled import read_labelled
from lstm_da.corpus.swda import holds_swda, read_swda
from lstm_da.errors import UserError
from lstm_da.files import DATA

SPLITS = ("train", "dev", "test")


def load_corpus(source: str | Path = "practice", join_continuations: bool = True) -> Corpus:
    """Load "practice", "swda", or a path: SwDA, a folder of three labelled files, or one file."""
    if source == "practice":
        return _read_folder(DATA / "practice")._replace(name="the practice corpus")
    if source == "swda":
        from lstm_da.corpus.download import fetch_swda

        return read_swda(fetch_swda(), join_continuations)
    path = Path(source).expanduser()
    if not path.exists():
        raise UserError(f"{path}: no such file or folder; a corpus is practice, swda or a path")
    if path.is_dir() and (_split_files(path) or not holds_swda(path)):
        return _read_folder(path)
    if path.is_dir() or path.suffix.lower() == ".zip":
        return read_swda(path, join_continuations)
    return split_by_conversation(path.name, read_labelled(path))


def split_by_conversation(name: str, conversations: list[Conversation]) -> Corpus:
    """Keep the last tenth for test and the tenth before it for dev, one conversation at least."""
    if len(conversations) < 3:
        raise UserError(
            f"{name}: train, dev and test need a conversation each, and the file has "
            f"{len(conversations)}; give parts of it different names in the conversation column. "
            "To test a model on it, use `tag --format csv` and then `score`"
        )
    tenth = max(1, len(conversations) // 10)
    train, held_out = conversations[: -2 * tenth], conversations[-2 * tenth :]
    return Corpus(name, train, held_out[:tenth], held_out[tenth:])


def require_held_out(corpus: Corpus) -> None:
    """Warn of conversations that stand in two splits, and refuse a test set with nothing new."""
    said = {
        split: {tuple(word for turn in c.turns for word in turn.words): c.name for c in part}
        for split, part in corpus.splits.items()
    }
    if said["test"].keys() <= said["train"].keys():
        raise UserError(
            f"{corpus.name}: every test conversation is also in train, so the scores would show "
            "only what was learnt by heart; keep some conversations for test alone"
        )
    for a, b in combinations(SPLITS, 2):
        if names := [name for words, name in said[b].items() if words in said[a]]:
            print(
                f"Warning: {len(names)} of the {b} conversations, such as {names[0]!r}, also "
                f"stand in {a}. That makes the scores look better than they are.",
                file=sys.stderr,
            )


def _split_files(folder: Path) -> dict[str, Path]:
    files = {file.name.lower(): file for file in folder.iterdir()}
    return {split: files[f"{split}.csv"] for split in SPLITS if f"{split}.csv" in files}


def _read_folder(folder: Path) -> Corpus:
    files = _split_files(folder)
    if missing := [f"{split}.csv" for split in SPLITS if split not in files]:
        raise UserError(f"{folder}: the folder lacks {', '.join(missing)}, and holds no SwDA")
    return Corpus(folder.resolve().name, *(read_labelled(files[split]) for split in SPLITS))
