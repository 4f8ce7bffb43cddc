"""Live measurements as short texts. Only what has changed is measured again."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from rimline.measure import Measurement, measure, volume
from rimline.project import Entry, Project
from rimline.project.regions import Region, regions_of

Value = TypeVar("Value")


class Memo(Generic[Value]):
    """Keeps one value, for as long as what it was made from stays equal."""

    def __init__(self) -> None:
        self._kept: tuple[object, Value] | None = None

    def get(self, inputs: object, make: Callable[[], Value]) -> Value:
        if self._kept is None or self._kept[0] != inputs:
            self._kept = inputs, make()
        return self._kept[1]


class Summaries:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._on_slice = Memo[list[Measurement]]()
        self._regions: dict[int, Measurement] = {}
        self._volumes: dict[str, Memo[str]] = {}

    def of_labels(self, slice: int) -> dict[str, str]:
        """Each label's objects on a slice, and its volume."""
        names = [label.name for label in self._project.labels]
        here: dict[str, list[Measurement]] = {name: [] for name in names}
        for each in self._measured(slice):
            here[each.region.label].append(each)
        self._volumes = {name: self._volumes.get(name, Memo()) for name in names}
        return {name: "\n".join([*_totals(here[name]), *self._volume(name)]) for name in names}

    def of_outline(self, entry: Entry) -> str:
        """The object that an outline belongs to."""
        measured = self._measured(entry.slice)
        found = next(m for m in measured if any(e is entry for e in m.region.entries))
        length = f"{_number(found.length)} {found.unit}"
        if found.area is None:
            return f"Length {length}"
        lines = [f"Area {_number(found.area)} {found.unit}²", f"Perimeter {length}"]
        if found.mean:
            means = " / ".join(map(_number, found.mean))
            spread = f" ± {_number(found.deviation[0])}" * (len(found.mean) == 1)
            lines.append(f"Mean {means}{spread} {self._project.stack.unit or ''}".rstrip())
        return "\n".join(lines)

    def _measured(self, slice: int) -> list[Measurement]:
        def afresh() -> list[Measurement]:
            self._regions = {region.id: self._measure(region) for region in regions_of(entries)}
            return list(self._regions.values())

        entries = self._project.entries(slice=slice)
        return self._on_slice.get(entries, afresh)

    def _measure(self, region: Region) -> Measurement:
        known = self._regions.get(region.id)
        return known if known and known.region == region else measure(self._project.stack, region)

    def _volume(self, label: str) -> list[str]:
        def afresh() -> str:
            found = volume(self._project, label)
            return f"Volume: {found}" if found and found.slices > 1 else ""

        if len(self._project.stack) == 1:
            return []
        return self._volumes[label].get(self._project.entries(label=label), afresh).splitlines()


def _totals(measured: list[Measurement]) -> list[str]:
    areas = [each.area for each in measured if each.area is not None]
    lengths = [each.length for each in measured if each.area is None]
    unit = measured[0].unit if measured else ""
    return [
        f"{len(sizes)} {noun}{'s' * (len(sizes) > 1)}, {_number(sum(sizes))} {unit}{power}"
        for sizes, noun, power in [(areas, "object", "²"), (lengths, "line", "")]
        if sizes
    ]


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
