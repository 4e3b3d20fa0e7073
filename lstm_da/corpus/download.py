"""Fetch SwDA once, and keep it in the user's cache folder."""

import sys
from pathlib import Path

import pooch

from lstm_da.errors import UserError, note

URL = "https://github.com/cgpotts/swda/raw/master/swda.zip"
SHA256 = "0a08b8dd3992b446c8a920cacf7d246abe1e8a092a1ef7b5a2ed0352de9ccad2"
TIMEOUT = (15, 120)  # seconds to connect, and to wait out a stall
CREDIT = (
    "The Switchboard Dialog Act corpus was labelled by Jurafsky, Shriberg and Biasca (1997) and is "
    "distributed by Christopher Potts under CC BY-NC-SA 3.0: no commercial use."
)


def fetch_swda(url: str = URL, sha256: str = SHA256, cache: Path | None = None) -> Path:
    """The path of the cached zip, which is downloaded if it is not there or not intact."""
    note(CREDIT)
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT)
    advice = (
        f"Get {url} some other way, and give its path in place of swda: "
        '--corpus path/to/swda.zip, or CORPUS = "path/to/swda.zip" in a notebook'
    )
    try:
        folder = cache or pooch.os_cache("lstm_da")
        return Path(pooch.retrieve(url, sha256, "swda.zip", folder, downloader=downloader))
    except OSError as error:
        raise UserError(f"could not download SwDA ({type(error).__name__}). {advice}") from None
    except ValueError:
        raise UserError(f"the SwDA download has the wrong checksum. {advice}") from None
