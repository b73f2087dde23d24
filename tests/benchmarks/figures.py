"""What a benchmark reports."""

from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_met(self):
        too_low = self.at_least is not None and self.value < self.at_least
        too_high = self.at_most is not None and self.value > self.at_most
        return not (too_low or too_high)

    def __str__(self):
        bounds = [
            f"{sign} {bound:g}"
            for sign, bound in ((">=", self.at_least), ("<=", self.at_most))
            if bound is not None
        ]
        verdict = f"   target {', '.join(bounds)}: {'met' if self.is_met else 'MISSED'}" if bounds else ""
        return f"  {self.name:<62}{self.value:>10.4g} {self.unit}{verdict}"
