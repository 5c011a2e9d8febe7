"""Minutes whose traffic is far above that of the hive's earlier days at the same time."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from beelens.entrance.minutes import Minute
from beelens.entrance.tally import Traffic

# Earlier minutes count if their time of day is this near, on at least so many days.
NEAR_MINUTES, LEAST_DAYS = 30, 2
# A surge is so many times the usual rate, and so many of a Poisson count's deviations above it.
# These are conventions: there are no recordings of swarming or robbing to fit them to.
FACTOR, DEVIATIONS = 2, 4
# A shorter part of a minute gives too rough a rate.
LEAST_SECONDS = 20
_DAY = 24 * 60


@dataclass(frozen=True)
class Day:
    """A recording, as far as it is compared with others."""

    name: str
    started: str | None
    minutes: Sequence[Minute]

    @classmethod
    def of(cls, traffic: Traffic) -> "Day":
        return cls(traffic.source.file, traffic.source.started, traffic.minutes)

    def clock(self, seconds: float = 0) -> datetime | None:
        if not self.started:
            return None
        return datetime.fromisoformat(self.started) + timedelta(seconds=seconds)


def _minute_number(clock: datetime) -> int:
    """By UTC, which follows the sun when the clocks change."""
    return int(clock.replace(tzinfo=clock.tzinfo or UTC).timestamp() // 60)


class History:
    """A hive's recordings. Those without a start time are left out."""

    def __init__(self, days: Iterable[Day]) -> None:
        self._by_time: dict[int, list[tuple[int, Minute]]] = defaultdict(list)
        for day in days:
            for minute in day.minutes:
                if (clock := day.clock(minute.start)) and not minute.gap:
                    number = _minute_number(clock)
                    self._by_time[number % _DAY].append((number, minute))

    def _usual(self, number: int) -> dict[int, list[Minute]]:
        """The minutes at about that time of day, by how many days earlier they were."""
        days = defaultdict(list)
        for near in range(number - NEAR_MINUTES, number + NEAR_MINUTES + 1):
            for then, minute in self._by_time.get(near % _DAY, ()):
                if then < near:
                    days[(near - then) // _DAY].append(minute)
        return days

    def _surge(self, minute: Minute, number: int) -> str:
        days = self._usual(number).values()
        if minute.gap or minute.seconds < LEAST_SECONDS or len(days) < LEAST_DAYS:
            return ""
        ways = []
        for way in ("in", "out"):
            rates = (
                sum(m.count(way) or 0 for m in day) / sum(m.seconds for m in day) for day in days
            )
            usual = statistics.median_high(rates) * minute.seconds
            if (minute.count(way) or 0) > max(
                FACTOR * usual, usual + DEVIATIONS * math.sqrt(usual + 1)
            ):
                ways.append(way)
        return " and ".join(ways)

    def marked(self, day: Day) -> list[Minute]:
        clocks = ((minute, day.clock(minute.start)) for minute in day.minutes)
        return [
            replace(minute, surge=self._surge(minute, _minute_number(clock)) if clock else "")
            for minute, clock in clocks
        ]


def marked(traffic: Traffic, days: Iterable[Day]) -> Traffic:
    return replace(traffic, minutes=History(days).marked(Day.of(traffic)))
