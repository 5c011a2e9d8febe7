"""Builds the app while pip builds the package, and puts it and the models into the wheel."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        runpy.run_path(str(root / "web" / "build.py"))["build"]()
        included = build_data["force_include"]
        included[str(root / "web" / "dist")] = "beelens/site"
        for path in (root / "models").glob("*/*"):
            # The weights to fine-tune from need torch, and so a checkout.
            if path.suffix != ".safetensors":
                included[str(path)] = f"beelens/{path.relative_to(root).as_posix()}"
