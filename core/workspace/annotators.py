"""Annotators' names, and the folders that hold their labels."""

import re
import unicodedata
from functools import lru_cache
from hashlib import sha256

UNSIGNED = "unsigned"
"""Labels that nobody has signed, such as a corpus's, go by this name."""
_LONGEST_FOLDER = 48
# Windows allows no folder with one of these names.
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def tidy_name(typed: str) -> str:
    return " ".join(typed.split())


@lru_cache(maxsize=1024)
def folder_of(name: str) -> str:
    """Return a folder name that is safe on any system. Two names with one folder are one annotator.

    Letter case and spacing do not count. A name with other signs than letters and digits gets a checksum, so that
    "a/b" and "a.b" stay apart. A folder's own name gives the same folder.
    """
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).upper().casefold())
    plain = "-".join(plain.split())
    if re.fullmatch(r"\w[\w-]*", plain) and len(plain) <= _LONGEST_FOLDER and not _DEVICE.fullmatch(plain):
        return plain
    readable = "-".join(re.findall(r"\w+", plain))[: _LONGEST_FOLDER - 9] or "annotator"
    return f"{readable}-{sha256(plain.encode(errors='backslashreplace')).hexdigest()[:8]}"
