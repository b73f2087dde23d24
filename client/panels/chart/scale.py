"""Where each place of a map stands, on a chart of a given size."""

from msgspec import Struct

from engine.content.chart import Chart, Place

NARROWEST_PITCH, WIDEST_PITCH = 6, 20
ROWS_A_PLACE, MOST_ROWS_A_PLACE = 3, 8
WIDEST_LABEL = 12


class Scale(Struct, frozen=True):
    """A place's label is a rectangle: its name, and under that what lies there."""

    columns: int
    rows: int
    pitch: int
    """The columns from one place to the next, as `drop` is the rows."""
    drop: int
    left: int
    top: int
    label_columns: int
    label_rows: int

    def corner(self, place: Place) -> tuple[int, int]:
        return self.left + place.x * self.pitch, self.top + place.y * self.drop

    def middle(self, place: Place) -> tuple[int, int]:
        """The cell of its name where its routes meet."""
        x, y = self.corner(place)
        return x + (self.label_columns - 1) // 2, y

    def route(self, start: Place, end: Place) -> list[tuple[int, int]]:
        """The cells from one neighbour to the other, but for the rows that their labels fill."""
        (left, top), (right, bottom) = sorted((self.middle(start), self.middle(end)))
        if top == bottom:
            return [(x, top) for x in range(left, right + 1)]
        return [(left, y) for y in range(top + self.label_rows, bottom)]


def extent(chart: Chart) -> tuple[int, int]:
    """How many places wide and high it is."""
    places = chart.places.values()
    return max(place.x for place in places) + 1, max(place.y for place in places) + 1


def least_rows(chart: Chart) -> int:
    return extent(chart)[1] * ROWS_A_PLACE - 1


def scale_for(chart: Chart, columns: int, rows: int) -> Scale:
    """The largest that fits, or else the smallest."""
    across, down = extent(chart)
    pitch = max(NARROWEST_PITCH, min(WIDEST_PITCH, (columns + 1) // across))
    drop = max(ROWS_A_PLACE, min(MOST_ROWS_A_PLACE, pitch // 2, (rows + 1) // down))
    label_columns = min(WIDEST_LABEL, pitch - 2, max(8, pitch - 5))
    label_rows = 3 if drop >= 6 else 2
    inner_columns, inner_rows = pitch * (across - 1) + label_columns, drop * (down - 1) + label_rows
    rows = max(inner_rows, min(rows, inner_rows + drop + 1))
    left, top = max(0, columns - inner_columns + 1) // 2, (rows - inner_rows + 1) // 2
    return Scale(columns, rows, pitch, drop, left, top, label_columns, label_rows)
