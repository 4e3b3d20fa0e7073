"""Write results so that they are never lost."""

from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from lstm_da.files import replacing


def save(path: Path, text: str) -> str | None:
    """Write the file. If that fails, keep the text elsewhere and return a message to say so."""
    # The byte-order mark makes Excel read accented names rightly.
    data = text.encode("utf-8-sig" if path.suffix != ".html" else "utf-8", "backslashreplace")
    try:
        with suppress(FileNotFoundError):
            path.open("rb+").close()  # replacing alone would get round a file's being read-only
        with replacing(path) as scratch:
            scratch.write_bytes(data)
        return None
    except OSError as error:
        failure = f"{path}: could not be written ({error.strerror}); is it open in another program?"
    for folder in (path.parent, None):
        with (
            suppress(OSError),
            NamedTemporaryFile(
                suffix=path.suffix, prefix=f"{path.stem}-", dir=folder, delete=False
            ) as file,
        ):
            file.write(data)
            file.flush()
            return f"{failure} It is kept as {file.name}"
    print(text)
    return f"{failure} It has been printed instead"
