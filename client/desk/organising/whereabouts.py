"""Where a desk was open before. It opens there again, so that its players find it with the code they have."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from client.storage.data_folder import DataFolder
from client.storage.stored import Stored, read_stored
from p2p.disk.durable import PRIVATE, write_durably
from p2p.local.config import NetworkConfig
from protocol.versions import DESK_FORMAT, FIRST_FORMAT


class _DeskFile(Stored, kw_only=True):
    network: NetworkConfig


def _path(tournament: str) -> Path:
    return DataFolder().folder / "desks" / f"{tournament}.json"


def where_it_was(tournament: str) -> NetworkConfig | None:
    path = _path(tournament)
    return read_stored(path, _DeskFile, DESK_FORMAT).network if path.exists() else None


def remember_where(tournament: str, network: NetworkConfig) -> None:
    stored = _DeskFile(format=FIRST_FORMAT, network=network)
    write_durably(_path(tournament), msgspec.json.encode(stored), PRIVATE)


def at_the_same_port(wanted: NetworkConfig, before: NetworkConfig | None) -> NetworkConfig:
    """If any port was asked for."""
    if before and before.listen and wanted.listen and not wanted.listen.port:
        return replace(wanted, listen=replace(wanted.listen, port=before.listen.port), may_move=True)
    return wanted
