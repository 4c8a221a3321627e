"""TUDataset collections by name, kept as zips in the data folder."""

import os
import re
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from emp_core import limits
from emp_core.data.loading import load
from emp_core.data.readers.size_checks import check_file_size
from emp_core.errors import InputError
from emp_core.files import replacing
from emp_core.locations import data_folder
from emp_core.progress import report, stage

TU_URL = "https://www.chrsmrrs.com/graphkerneldatasets"
TIMEOUT = 20  # seconds without an answer


def fetch_collection(name: str) -> Path:
    """The path of NAME.zip in the data folder. It is downloaded only if it is not there yet.

    `EMP_DATA_DIR` chooses the folder, and `EMP_TU_URL` a mirror. Only a zip that loads is kept.
    """
    name = name.strip().removesuffix(".zip")
    if not re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII):
        raise InputError(f"{name!r} is not the name of a TU collection, such as MUTAG or IMDB-BINARY.")
    folder = data_folder()
    path = folder / f"{name}.zip"
    for known in (path, *folder.glob("*.zip")):
        if known.stem.lower() == name.lower() and known.is_file():
            return known
    mirror = os.environ.get("EMP_TU_URL") or TU_URL
    if "://" not in mirror:
        raise InputError(f"EMP_TU_URL must be a whole address, starting with https://, not {mirror!r}.")
    with stage(0, 0.9):
        content = _download(f"{mirror.rstrip('/')}/{name}.zip", name, folder)
    with stage(0.9, 1, "Checking"):
        load((path.name, content))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(content)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Set EMP_DATA_DIR to another folder."
        ) from None
    return path


def _download(url: str, name: str, folder: Path) -> bytes:
    content = bytearray()
    try:
        with urlopen(url, timeout=TIMEOUT) as response:
            stated = response.headers.get("Content-Length", "")
            size = int(stated) if stated.isdecimal() else 0
            while max(size, len(content)) <= limits.FILE_BYTES and (chunk := response.read1(2**18)):
                content += chunk
                report(min(1, len(content) / size) if size else 0, f"{len(content) / 2**20:.1f} MB")
    except IncompleteRead:
        raise InputError(f"The download of {name} was cut off. Try again.") from None
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError) and error.code == 404:
            raise InputError(
                f"There is no TU collection called {name}. Check its spelling and capitals."
            ) from None
        cause = " ".join(str(getattr(error, "reason", error)).split())
        raise InputError(
            f"{name} could not be downloaded ({cause}). Try again, or put {name}.zip in {folder}."
        ) from None
    check_file_size(name, max(size, len(content)))
    if len(content) < size:
        raise InputError(
            f"The download of {name} was cut off after {len(content):,} of {size:,} bytes. Try again."
        )
    return bytes(content)
