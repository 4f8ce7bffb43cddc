"""Importing this gives numba a place for compiled code, even where it finds none by itself.

It tries the package's folder and then the user's cache folder. In a container with a read-only
install and no home it can write neither, and would refuse to define any cached kernel.
"""

import os
import tempfile
from pathlib import Path

import numba


def _own_temporary_folder() -> str:
    user = os.getuid() if hasattr(os, "getuid") else 0  # Windows has no ids, nor a shared folder
    folder = Path(tempfile.gettempdir(), f"rimline-kernels-{user}")
    folder.mkdir(mode=0o700, exist_ok=True)
    # What is cached gets run, so a folder that someone else made will not do.
    return str(folder) if folder.lstat().st_uid == user else tempfile.mkdtemp()


try:
    numba.njit(cache=True)(_own_temporary_folder)  # only looks for a place; compiles nothing
except RuntimeError:
    os.environ["NUMBA_CACHE_DIR"] = _own_temporary_folder()
    numba.core.config.reload_config()
