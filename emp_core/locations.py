"""Where the dashboard's files, the downloaded collections and the visitors' work are."""

import os
from pathlib import Path


def app_folder() -> Path:
    """The folder with app.py, pages and sample_data: a checkout's own, or else the wheel's copy."""
    package = Path(__file__).resolve().parent
    is_checkout = (package.parent / "app.py").is_file() and (package.parent / "sample_data").is_dir()
    packaged = package / "_app"
    return packaged if packaged.is_dir() and not is_checkout else package.parent


def data_folder() -> Path:
    """The folder of TU zips: `EMP_DATA_DIR`, or else one in the user's cache. It may not exist yet."""
    if chosen := os.environ.get("EMP_DATA_DIR"):
        return Path(chosen).expanduser()
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(cache) / "emp-explorer"


def store_folder() -> Path:
    """Where the dashboard keeps its visitors' work: `EMP_STORE_DIR`, or else the user's data folder."""
    if chosen := os.environ.get("EMP_STORE_DIR"):
        return Path(chosen).expanduser()
    own = os.environ.get("XDG_DATA_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".local/share"
    return Path(own) / "emp-explorer" / "work"
