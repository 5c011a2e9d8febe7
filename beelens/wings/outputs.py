"""The tables that come of wings, in the app and on the command line."""

from collections.abc import Callable, Iterable, Sequence

from beelens.wings.formats import colonies_csv, identifly_csv, tps, wings_csv
from beelens.wings.ranking import Ranking
from beelens.wings.wing import Wing


def _exported(wings: Iterable[Wing]) -> list[Wing]:
    return [wing for wing in wings if wing.used and not wing.given]


OF_WINGS: dict[str, Callable[[Sequence[Wing]], bytes]] = {
    "wings.csv": wings_csv.write,
    "identifly.csv": lambda wings: identifly_csv.write(_exported(wings)),
    "wings.tps": lambda wings: tps.write(_exported(wings)),
}
OF_RANKING: dict[str, Callable[[Ranking], bytes]] = {"colonies.csv": colonies_csv.write}
# Those that are written only when asked for, by the name of their format.
EXPORTS = {"identifly": "identifly.csv", "tps": "wings.tps"}
