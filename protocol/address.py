"""Where a peer can be reached."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from protocol.encoding import Record

MAX_ADDRESSES = 12
HOST_PATTERN = r"^[A-Za-z0-9:][A-Za-z0-9._:-]{0,252}\Z"


class Address(Record, frozen=True):
    host: Annotated[str, Meta(pattern=HOST_PATTERN)]
    port: Annotated[int, Meta(ge=0, le=65535)]
    is_relay: bool = False

    def __str__(self) -> str:
        endpoint = f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"
        return f"the relay {endpoint}" if self.is_relay else endpoint


Addresses = Annotated[tuple[Address, ...], Meta(max_length=MAX_ADDRESSES)]


def relay_in(addresses: Iterable[Address]) -> Address | None:
    return next((address for address in addresses if address.is_relay), None)
