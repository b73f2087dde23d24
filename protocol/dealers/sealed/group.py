"""The prime-order subgroup of Ed25519, written additively.

libsodium refuses a zero scalar and the identity, and cheats can steer a sum to either. So the arithmetic
here is total, and what a peer may not send is refused once, where it is read.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce

from nacl import bindings

from protocol.dealers.threads import for_each, in_batches
from protocol.errors import BadContribution

Point = bytes
"""Always canonical, so equal points are equal bytes."""
Points = tuple[Point, ...]
Multiples = Sequence[tuple[int, Point]]
"""A sum of scalars times points, not yet worked out."""

ORDER = 2**252 + 27742317777372353535851937790883648493
WIDTH = 32
"""Bytes in a point, and in a scalar."""
IDENTITY: Point = b"\x01" + bytes(31)
BASE: Point = b"\x58" + b"\x66" * 31


def add(left: Point, right: Point) -> Point:
    if left == IDENTITY:
        return right
    return left if right == IDENTITY else bindings.crypto_core_ed25519_add(left, right)


def subtract(left: Point, right: Point) -> Point:
    return bindings.crypto_core_ed25519_sub(left, right)


def total(points: Iterable[Point]) -> Point:
    return reduce(add, points, IDENTITY)


def multiply(scalar: int, point: Point) -> Point:
    scalar %= ORDER
    if scalar == 0 or point == IDENTITY:
        return IDENTITY
    if point == BASE:
        return bindings.crypto_scalarmult_ed25519_base_noclamp(write_scalar(scalar))
    return bindings.crypto_scalarmult_ed25519_noclamp(write_scalar(scalar), point)


def add_up(multiples: Multiples) -> Point:
    """Multiplies each point once, however often it occurs."""
    scalars: defaultdict[Point, int] = defaultdict(int)
    for scalar, point in multiples:
        scalars[point] += scalar
    return total(in_batches(_sum_of_products, list(scalars.items())))


def _sum_of_products(pairs: Iterable[tuple[Point, int]]) -> Point:
    return total(multiply(scalar, point) for point, scalar in pairs)


def clear_cofactor(candidate: bytes) -> Point | None:
    """Eight times the curve point that these bytes spell, unless they spell none or that is the identity."""
    point = candidate
    try:
        for _ in range(3):
            point = bindings.crypto_core_ed25519_add(point, point)
    except RuntimeError:
        return None
    return None if point == IDENTITY else point


def write_scalar(scalar: int) -> bytes:
    return scalar.to_bytes(WIDTH, "little")


def read_payload(payload: bytes, points: int, scalars: int) -> tuple[Points, tuple[int, ...]]:
    """Exactly so many points and then so many scalars. Nothing else turns a peer's bytes into either."""
    if len(payload) != (due := WIDTH * (points + scalars)):
        raise BadContribution(f"the contribution has {len(payload)} bytes where {due} are due")
    words = [payload[start : start + WIDTH] for start in range(0, due, WIDTH)]
    numbers = tuple(int.from_bytes(word, "little") for word in words[points:])
    if not all(0 < number < ORDER for number in numbers):
        raise BadContribution("a scalar is zero or too large")
    if not all(for_each(bindings.crypto_core_ed25519_is_valid_point, words[:points])):
        raise BadContribution("a point is of small order or outside the group")
    return tuple(words[:points]), numbers


def write_payload(points: Iterable[Point], scalars: Iterable[int]) -> bytes:
    return b"".join((*points, *map(write_scalar, scalars)))
