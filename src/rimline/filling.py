"""Propagation within a project: which slices are keys, and which outlines it may replace."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise

from rimline.errors import RimlineError
from rimline.outline import Outline
from rimline.polygons import rings_of, shape_of
from rimline.project import Entry, Project
from rimline.project.regions import by_label, label_shape
from rimline.tracing.rough.propagation import BySlice, Propagation, Span, least_certain
from rimline.tracing.rough.snapping import snap


def fill(
    project: Project,
    label: str,
    *,
    beyond: bool = False,
    progress: Callable[[float], object] | None = None,
) -> list[int]:
    """Propagate a label from its key slices, as one undo step, and say which slices were filled.

    Only filled outlines are replaced. `beyond` and `progress` are those of `rimline.propagate`,
    and if `progress` raises, the project stays as it was.
    """
    filling = Filling(project, label, beyond=beyond)
    for share in filling:
        if progress:
            progress(share)
    return filling.apply()


class Filling:
    """One run of propagation. Iterate to do the work, which changes nothing; then `apply` it.

    With `around`, it only renews what was filled on either side of those slices.
    """

    def __init__(
        self, project: Project, label: str, *, beyond: bool = False, around: set[int] | None = None
    ) -> None:
        self.project, self.label = project, project.label(label).name
        self.beyond, self.around = beyond, around
        self._keys = key_entries(project, label)
        if not self._keys:
            raise RimlineError(f"outline {label!r} on at least one slice first")
        filled = filled_slices(project, label)
        beyond |= around is None and len(self._keys) == 1
        reached = [*self._keys, *filled]
        ends = (-1, len(project.stack)) if beyond else (min(reached) - 1, max(reached) + 1)
        self.spans: list[Span] = [
            (start, stop)
            for start, stop in pairwise(sorted([*self._keys, *ends]))
            if stop - start > 1
            if around is None
            or (
                any(start <= index <= stop for index in around)
                and any(start < index < stop for index in filled)
            )
        ]
        used = self._keys.keys() & {end for span in self.spans for end in span}
        outlines = {index: _one_object(self._keys[index]) for index in used}
        self._propagation = Propagation(project.stack, outlines, self.spans)
        self._work = iter(self._propagation)
        self.share = 0.0

    def __iter__(self) -> Iterator[float]:
        """The share that is done, after each bit of work. A new loop goes on from the last."""
        for share in self._work:
            self.share = share
            yield share

    @property
    def is_stale(self) -> bool:
        """Whether the key slices have changed since it began."""
        return self._keys != key_entries(self.project, self.label)

    def apply(self) -> list[int]:
        if self.is_stale:
            raise RimlineError("the outlined slices changed while the others were being filled")
        project, found = self.project, self._propagation.found
        renewed = {index for start, stop in self.spans for index in range(start + 1, stop)}
        with project.change():
            for index in self._keys:
                make_key(project, self.label, index)
            self._keys = key_entries(project, self.label)
            for entry in project.entries(label=self.label):
                if entry.filled and entry.slice in renewed:
                    project.remove(entry.id)
            for index in sorted(found):
                for outline in found[index]:
                    project.add(outline, label=self.label, slice=index, filled=True)
        return sorted(found)


def copy_to(project: Project, label: str, source: int, target: int) -> None:
    """Put a label's outlines on a neighbouring slice, moved to the boundary there, as a key."""
    entries = by_label(project.entries(slice=source)).get(label)
    if not entries:
        raise RimlineError(f"there is no outline of {label!r} here to copy")
    if project.check_slice(target) in key_entries(project, label):
        raise RimlineError(f"that slice already has your own outline of {label!r}")
    outlines = _one_object(_standing(entries))
    start, stop = sorted((source, 2 * target - source))
    propagation = Propagation(project.stack, {source: outlines}, [(start, stop)])
    list(propagation)
    # Where the object seems to have ended, the user still gets the copy that was asked for.
    found = propagation.found.get(target) or snap(project.stack.without_padding(target), outlines)
    with project.change():
        for entry in project.entries(slice=target, label=label):
            if entry.filled:
                project.remove(entry.id)
        for outline in found:
            project.add(outline, label=label, slice=target)


def key_entries(project: Project, label: str) -> dict[int, list[Entry]]:
    """The label's closed outlines on each slice where the user made or corrected one."""
    return {
        index: _standing(entries)
        for index, entries in project.by_slice(label=label).items()
        if any(entry.outline.closed and not entry.filled for entry in entries)
    }


def filled_slices(project: Project, label: str) -> BySlice:
    """The label's outlines on each slice that is not a key."""
    return {
        index: [entry.outline for entry in entries if entry.filled]
        for index, entries in project.by_slice(label=label).items()
        if all(entry.filled == entry.outline.closed for entry in entries)
        if any(entry.filled for entry in entries)
    }


def slice_to_check(project: Project, label: str) -> int | None:
    """The filled slice that most needs a look."""
    return least_certain(filled_slices(project, label))


def make_key(project: Project, label: str, slice: int) -> None:
    """Take a slice's filled outlines as the user's own, but for any that the user drew anew."""
    entries = project.entries(slice=slice, label=label)
    standing = {entry.id for entry in _standing(entries)}
    with project.change():
        for entry in entries:
            if entry.filled and entry.id in standing:
                project.replace(entry.id, filled=False)
            elif entry.filled:
                project.remove(entry.id)


def _standing(entries: list[Entry]) -> list[Entry]:
    """Two outlines of one thing would cancel out, so the filled one gives way."""
    closed = [entry for entry in entries if entry.outline.closed]
    drawn = [entry.outline for entry in closed if not entry.filled]
    return [e for e in closed if not (e.filled and any(_is_same(e.outline, o) for o in drawn))]


def _is_same(first: Outline, second: Outline) -> bool:
    ours, theirs = shape_of(first), shape_of(second)
    return bool((ours & theirs).area > (ours | theirs).area / 2)


def _one_object(entries: list[Entry]) -> list[Outline]:
    """Outlines whose even-odd rule gives the label's area, even where its objects overlap."""
    return list(map(Outline, rings_of(label_shape(entries))))
