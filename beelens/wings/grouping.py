"""Which colony the wings of each file belong to."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from beelens.media.folders import short_names
from beelens.wings.wing import Wing

# Names in Oleksa's collection begin with the country and colony.
OLEKSA_COLONY = re.compile(r"[A-Z]{2}-\d{4}(?=-)")


class Grouping:
    """A sheet is a colony named after its file, and a folder of single wings one named after it."""

    def __init__(self, paths: Sequence[str], loose: str) -> None:
        """`loose` names the colony of single wings that came in no folder."""
        stems = {path: re.sub(r"(\.dw)?\.[^./]*$", "", path) for path in paths}
        self._folders = {path: path.rpartition("/")[0] or loose for path in paths}
        taken = Counter([*stems.values(), *set(self._folders.values())])
        self._sheets = {path: stem if taken[stem] == 1 else path for path, stem in stems.items()}
        self._names = short_names({*self._sheets.values(), *self._folders.values()})

    def of_picture(
        self, path: str, wings: Sequence[Wing], others: Collection[str] = ()
    ) -> list[Wing]:
        """`others` are the colonies of other pictures of this name, which only a table holds."""
        is_sheet = sum(wing.status != "rejected" for wing in wings) > 1 or len(wings) > 3
        name = self._names[(self._sheets if is_sheet else self._folders)[path]]
        if is_sheet and name in others:
            name = "/".join(self._sheets[path].split("/")[-2 - name.count("/") :])
        return [replace(wing, colony=wing.colony or name) for wing in wings]

    def of_table(self, path: str, wings: Sequence[Wing]) -> list[Wing]:
        """A table is one colony, unless its rows name theirs."""

        def colony(wing: Wing) -> str:
            coded = OLEKSA_COLONY.match(wing.file)
            return wing.colony or (coded[0] if coded else self._names[self._sheets[path]])

        return [replace(wing, colony=colony(wing)) for wing in wings]
