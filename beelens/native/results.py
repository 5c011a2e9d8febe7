"""A folder of results. It knows which job wrote each file, so none goes stale or clashes."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from beelens.core.job import Output
from beelens.native import files

HIDDEN, _LIST = ".beelens", "written.json"


def _listed(path: Path) -> dict[str, str]:
    """Each file's SHA-256, by its path in the folder."""
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Folder:
    def __init__(self, out: Path, job: str, inputs: Iterable[Path] = ()) -> None:
        """None of the `inputs` is ever changed."""
        self.out, self.store, self._job = out, out / HIDDEN / job, job
        root = out.resolve()
        self.inputs = {
            path for path in (given.resolve() for given in inputs) if path.is_relative_to(root)
        }
        lists = (path for path in out.glob(f"{HIDDEN}/*/{_LIST}") if path.parent != self.store)
        self._foreign = {name for path in lists for name in _listed(path)}
        # By a file's usual name: the one that it had to be given.
        self.renamed: dict[str, str] = {}
        self.written: dict[str, str] = {}

    def _free(self, name: str) -> str:
        path = PurePosixPath(name)
        if name in self._foreign:
            return self._free(str(path.with_stem(f"{path.stem}-{self._job}")))
        if (self.out / name).resolve() in self.inputs:
            return self._free(str(path.with_stem(f"{path.stem}-new")))
        return name

    def write(self, outputs: Iterable[Output]) -> None:
        """Then deletes what this job wrote before and not now, unless that has been edited.

        Without any outputs, everything stays.
        """
        before, written = _listed(self.store / _LIST), self.written
        try:
            for usual, data in outputs:
                name, digest = self._free(usual), hashlib.sha256()
                with files.whole(self.out / name) as partial, partial.open("wb") as file:
                    for piece in [data] if isinstance(data, bytes) else data:
                        file.write(piece)
                        digest.update(piece)
                written[name] = digest.hexdigest()
                self.renamed |= {usual: name} if name != usual else {}
            if written:
                self._delete({k: sha for k, sha in before.items() if k not in written}, written)
                before = {}
        finally:
            files.write(self.store / _LIST, json.dumps(before | written).encode())

    def _delete(self, stale: dict[str, str], written: Iterable[str]) -> None:
        root, folded = self.out.resolve(), {name.casefold(): name for name in written}
        for name, digest in stale.items():
            path, twin = (root / name).resolve(), folded.get(name.casefold())
            if not (path.is_file() and path.is_relative_to(root)) or path in self.inputs:
                continue
            # Where letter case does not count, a new file may have taken its place.
            if _digest(path) == digest and not (twin and path.samefile(root / twin)):
                path.unlink()
                while (path := path.parent) != root and not any(path.iterdir()):
                    path.rmdir()
