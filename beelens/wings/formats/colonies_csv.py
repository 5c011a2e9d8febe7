"""`colonies.csv`: a row per colony, best first."""

from dataclasses import fields

from beelens.core import table
from beelens.wings.indices import Indices
from beelens.wings.ranking import Ranking

INDICES = [field.name for field in fields(Indices)]
HEADER = [
    *("rank", "colony", "caste", "wings", "wings_used"),
    *(f"{index}{part}" for index in INDICES for part in ("", "_sd", "_ci_low", "_ci_high")),
    *("standard", "wings_judged", "wings_within", "share_within"),
    *("lineage", "lineage_typicality", "nearest_subspecies", "notes"),
]


def write(ranking: Ranking) -> bytes:
    rows = []
    for place in ranking.places:
        colony = place.summary
        spreads = [colony.spreads[index] for index in INDICES]
        row: list[table.Cell] = [place.rank, colony.name, colony.caste, colony.total, colony.used]
        row += [round(n, 4) for s in spreads for n in (s.mean, s.deviation, s.low, s.high)]
        row += [ranking.standard, colony.judged, place.within, round(place.share, 3)]
        row += [
            colony.lineage,
            round(colony.typicality, 4),
            colony.subspecies,
            " ".join(colony.notes),
        ]
        rows.append(row)
    return table.write(HEADER, rows)
