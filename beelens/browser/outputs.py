"""A job's files, as the app offers them."""

from collections.abc import Iterable
from dataclasses import dataclass

from beelens.core.messages import Message


@dataclass(frozen=True)
class Output:
    name: str
    holds: str


def listed(job: str, names: Iterable[str]) -> list[Output]:
    """The job's catalogue says what each holds, as `wings.holds.wings.csv`."""
    return [Output(name, Message(f"{job}.holds.{name}")) for name in names]
