"""Undo and redo for changes to dictionaries whose values are immutable."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

UNDO_STEPS = 200

# A table, a key, and the value to put back there. None stands for no value.
_Step = list[tuple[dict[Any, Any], Any, Any]]


class History:
    def __init__(self) -> None:
        self.past: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self.future: deque[_Step] = deque()
        self._pending: _Step = []
        self._depth = 0

    @contextmanager
    def step(self) -> Iterator[None]:
        """Everything inside is one undo step, and is taken back if an error escapes."""
        start = len(self._pending)
        self._depth += 1
        try:
            yield
        except BaseException:
            _revert(self._pending[start:])
            del self._pending[start:]
            raise
        finally:
            self._depth -= 1
        if not self._depth and self._pending:
            self.past.append(self._pending)
            self.future.clear()
            self._pending = []

    def put(self, table: dict[Any, Any], key: Any, value: Any) -> None:
        if table.get(key) is not value:
            with self.step():
                self._pending.append((table, key, _swap(table, key, value)))

    def undo(self) -> bool:
        return _move(self.past, self.future)

    def redo(self) -> bool:
        return _move(self.future, self.past)


def _move(source: deque[_Step], target: deque[_Step]) -> bool:
    if not source:
        return False
    target.append(_revert(source.pop()))
    return True


def _revert(step: _Step) -> _Step:
    """Take a step back, and give the step that would take that back in turn."""
    return [(table, key, _swap(table, key, value)) for table, key, value in reversed(step)]


def _swap(table: dict[Any, Any], key: Any, value: Any) -> Any:
    before = table.pop(key, None)
    if value is not None:
        table[key] = value
    return before
