"""JSON files. Nobody vouches for one that is read, so each value is asked for with its type."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from rimline.curves import Points
from rimline.errors import RimlineError

T = TypeVar("T")
_NAMES = {dict: "an object", list: "a list", str: "text", int: "a whole number", bool: "a boolean"}


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any complaint about its content."""
    try:
        yield
    except RimlineError as error:
        raise RimlineError(f"{path}: {error}") from error


def line(value: Any) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    # A file name that is not Unicode holds lone surrogates, which become JSON's own escapes.
    return text.encode(errors="backslashreplace")


def write_json(path: Path, value: Any) -> None:
    """In ASCII, because other tools often read JSON in the locale's encoding."""
    path.write_text(json.dumps(value, separators=(",", ":"), allow_nan=False) + "\n", "ascii")


def parse(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise RimlineError(f"not valid JSON ({error})") from error


def optional(record: Any, key: str, kind: type[T]) -> T | None:
    """`record[key]`, or None if it is absent or null."""
    if not isinstance(record, dict):
        raise RimlineError(f"expected an object with {key!r}, found {record!r:.40}")
    value = record.get(key)
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if kind is int and isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value):
        value = int(value)  # converters from XML and CSV leave sizes as text
    if value is not None and type(value) is not kind:
        raise RimlineError(f"{key!r} must be {_NAMES[kind]}, not {value!r:.40}")
    return value


def required(record: Any, key: str, kind: type[T]) -> T:
    value = optional(record, key, kind)
    if value is None:
        raise RimlineError(f"{key!r} is missing")
    return value


def numbers(values: Any, axes: int = 1) -> Points:
    """Finite numbers in lists nested `axes` deep."""
    try:
        array = np.array(values)
    except ValueError:
        array = np.array(None)
    if array.ndim != axes or array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise RimlineError(f"expected {'lists of ' * axes}numbers, found {values!r:.40}")
    return array.astype(float)


def points(values: Any) -> Points:
    """A list of `[x, y]`. A third number, such as GeoJSON's height, is dropped."""
    array = numbers(values, axes=2)
    if array.shape[1] < 2:
        raise RimlineError(f"a point needs x and y, found {values!r:.40}")
    return array[:, :2]
