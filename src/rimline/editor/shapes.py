"""Finding outlines by place, as quickly among thousands as among a few."""

from __future__ import annotations

import numpy as np
import shapely

from rimline.curves import Points
from rimline.polygons import Shape, shape_of
from rimline.project import Entry


class Shapes:
    """An index of one slice's outlines. Distances are in pixel widths, as the eye sees them."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._lines: dict[int, tuple[Entry, Shape]] = {}
        self._stretch = np.ones(2)
        self._tree = shapely.STRtree([])

    def update(self, entries: list[Entry], aspect: float) -> Shapes:
        if entries != self._entries:
            self._entries, self._stretch = entries, np.array([1, aspect])
            self._lines = {entry.id: (entry, self._line(entry)) for entry in entries}
            self._tree = shapely.STRtree([line for _, line in self._lines.values()])
        return self

    def nearest(self, point: Points, reach: float) -> Entry | None:
        found = self._tree.query_nearest(self._place(point), max_distance=reach)
        return self._entries[found.max()] if len(found) else None

    def foot(self, entry: Entry, point: Points) -> Points:
        """The place on an outline that is nearest to a point."""
        way = shapely.shortest_line(self._line(entry), self._place(point))
        return np.asarray(shapely.get_coordinates(way)[0] / self._stretch)

    def around(self, point: Points) -> list[Entry]:
        """The outlines that enclose a point, innermost first."""
        boxed = (self._entries[index] for index in self._tree.query(self._place(point)))
        found = [entry for entry in boxed if shapely.contains_xy(shape_of(entry.outline), *point)]
        return sorted(found, key=lambda entry: shape_of(entry.outline).area)

    def _place(self, point: Points) -> Shape:
        return shapely.Point(point * self._stretch)

    def _line(self, entry: Entry) -> Shape:
        known, line = self._lines.get(entry.id, (None, None))
        if known is entry:
            return line
        points = entry.outline.polyline * self._stretch
        return shapely.LineString(points) if len(points) > 1 else shapely.Point(points[0])
