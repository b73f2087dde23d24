import random

import pytest
from msgspec.structs import replace

from client.console.previews import Marks
from client.panels.chart.scale import scale_for
from client.panels.chart.sea_map import sea_map
from client.panels.chart.terrain import terrain
from client.text.markup import bare, width
from engine.content.chart import Chart
from engine.content.schema import MapFile, PlaceEntry
from tests.client.tabletop import NAMES, Tabletop, at_sea
from tests.client.terminal import full_screen


def some_chart(seed):
    chance = random.Random(seed)
    across, down = chance.randint(2, 8), chance.randint(2, 5)
    spots = [(x, y) for x in range(across) for y in range(down) if (x, y) == (0, 0) or chance.random() < 0.85]
    return Chart(
        MapFile(
            regions=("West",),
            places=tuple(
                PlaceEntry(
                    f"P{x}x{y}",
                    x,
                    y,
                    "harbor" if (x, y) == (0, 0) else chance.choice(["harbor", "sea", "isle"]),
                    tuple(
                        f"P{a}x{b}"
                        for a, b in ((x + 1, y), (x, y + 1))
                        if (a, b) in spots and chance.random() < 0.8
                    ),
                )
                for x, y in spots
            ),
        )
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_map_is_drawn_with_every_name_and_with_water_under_its_open_sea(seed):
    chart, table = some_chart(seed), at_sea("Ionian")
    players = tuple(replace(player, place="P0x0") for player in table.state.players)
    table.state = replace(
        table.state, chart=chart, players=players, harbor_markers=(None,) * len(chart.places)
    )
    situation = type(table.situation)(table.scene(your_move=False), table.situation.labels)
    for columns, rows in ((79, 14), (139, 35)):
        lines = sea_map(situation, columns, Marks(), rows)
        assert len(lines) <= rows
        assert set(map(width, lines)) == {columns}
        assert all(name in bare("".join(lines)) for name in chart.places)
        scale = scale_for(chart, columns, rows)
        for place in chart.places.values():
            x, y = scale.middle(place)
            ground = terrain(chart, scale).ground(x, y + 1).rstrip("01234")
            assert (
                ground
                in {"harbor": ["on-land"], "isle": ["on-isle"], "sea": ["on-deep", "on-shallow"]}[place.kind]
            )


def test_the_chart_grows_until_a_large_window_is_used():
    table = Tabletop(names=NAMES).play_until(lambda situation: situation.state.turn > 10)
    with full_screen(table, 200, 55) as terminal:
        cells = [terminal_row[x] for terminal_row in terminal.picture().buffer.values() for x in range(200)]
    assert sum(cell.bg != "default" or cell.data != " " for cell in cells) > len(cells) * 0.6


def test_free_and_costly_places_have_lights_of_their_own():
    with full_screen(at_sea("Messina", question="sail", steps=1), 79, 24) as terminal:
        lines, rows = terminal.lines, terminal.picture().buffer

    def ground(name):
        y = next(y for y, line in enumerate(lines) if name in line)
        cell = rows[y][lines[y].index(name)]
        return cell.fg if cell.reverse else cell.bg

    unlit = {ground(name) for name in ("Narbonne", "Acre", "Pera")}
    assert ground("Ionian") == ground("Malta") == ground("free")
    assert ground("Naxos") == ground("costs Orders")
    assert len({ground("free"), ground("Naxos")} - unlit) == 2
