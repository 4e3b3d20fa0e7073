"""Turn what the user gave as `--corpus` into train, dev and test conversations."""

from itertools import combinations
from pathlib import Path

from lstm_da.corpus.dialog import Conversation, Corpus
from lstm_da.corpus.labelled import read_labelled
from lstm_da.corpus.swda import holds_swda, read_swda
from lstm_da.errors import UserError, note
from lstm_da.files import DATA

SPLITS = ("train", "dev", "test")


def load_corpus(
    source: str | Path = "practice", join_continuations: bool = True, hold_out: bool = True
) -> Corpus:
    """Load "practice", "swda", or a path: SwDA, a labelled file, or a folder of labelled files.

    Without `hold_out`, conversations that do not come in splits are all for training.
    """
    if source == "practice":
        return _read_folder(DATA / "practice")._replace(name="the practice corpus")
    if source == "swda":
        from lstm_da.corpus.download import fetch_swda

        return read_swda(fetch_swda(), join_continuations)
    path = Path(source).expanduser()
    if not path.exists():
        raise UserError(f"{path}: no such file or folder; a corpus is practice, swda or a path")
    if path.is_dir() and _split_files(path):
        return _read_folder(path)
    if holds_swda(path) if path.is_dir() else path.suffix.lower() == ".zip":
        return read_swda(path, join_continuations)
    name, calls = path.resolve().name, _read_each(path) if path.is_dir() else read_labelled(path)
    return split_by_conversation(name, calls) if hold_out else Corpus(name, calls, [], [], False)


def split_by_conversation(name: str, conversations: list[Conversation]) -> Corpus:
    """Keep the last tenth for test and the tenth before it for dev, one conversation at least."""
    if len(conversations) < 3:
        raise UserError(
            f"{name}: train, dev and test need a conversation each, and it has "
            f"{len(conversations)}; give parts of it different names in the conversation column, "
            "or use `train --all`. To test a model on it, use `tag --format csv` and then `score`"
        )
    tenth = max(1, len(conversations) // 10)
    train, held_out = conversations[: -2 * tenth], conversations[-2 * tenth :]
    return Corpus(name, train, held_out[:tenth], held_out[tenth:], came_split=False)


def require_held_out(corpus: Corpus) -> None:
    """Warn of conversations that stand in two splits, and refuse a test set with nothing new."""
    said = {split: {c.fingerprint(): c.name for c in part} for split, part in corpus.splits.items()}
    if said["test"].keys() <= said["train"].keys():
        raise UserError(
            f"{corpus.name}: every test conversation is also in train, so the scores would show "
            "only what was learnt by heart; keep some conversations for test alone"
        )
    for a, b in combinations(SPLITS, 2):
        if names := [name for key, name in said[b].items() if key in said[a]]:
            note(
                f"Warning: {len(names)} of the {b} conversations, such as {names[0]!r}, also "
                f"stand in {a}. That makes the scores look better than they are."
            )


def _split_files(folder: Path) -> dict[str, Path]:
    files = {file.name.lower(): file for file in folder.iterdir()}
    return {split: files[f"{split}.csv"] for split in SPLITS if f"{split}.csv" in files}


def _read_folder(folder: Path) -> Corpus:
    files = _split_files(folder)
    if missing := [f"{split}.csv" for split in SPLITS if split not in files]:
        raise UserError(f"{folder}: the folder lacks {', '.join(missing)}")
    train, dev, test = (read_labelled(files[split]) for split in SPLITS)
    return Corpus(folder.resolve().name, train, dev, test)


def _read_each(folder: Path) -> list[Conversation]:
    """A file's name is its conversation's, since two files may well use the same one inside."""
    conversations = []
    for file in sorted(folder.iterdir()):
        # Spreadsheets and macOS leave hidden files of their own beside the real ones.
        if file.suffix.lower() in (".csv", ".tsv") and not file.name.startswith((".", "~$")):
            calls = read_labelled(file, lone_name=file.name)
            for call in calls:
                name = f"{file.name}: {call.name}" if len(calls) > 1 else file.name
                conversations.append(call._replace(name=name))
    if not conversations:
        raise UserError(f"{folder}: the folder holds no labelled file (.csv or .tsv), and no SwDA")
    return conversations
