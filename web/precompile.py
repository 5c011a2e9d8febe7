"""Swaps the modules that the app imports for their bytecode, which halves the wait.

Bytecode belongs to one version of Python, so this runs in Pyodide, through `in_pyodide.mjs`.
"""

import importlib
import importlib.util
import io
import marshal
import pkgutil
import sys
import zipfile
from pathlib import Path

import beelens

for name in ("encodings.utf_8_sig", "numpy.ma"):
    importlib.import_module(name)
for module in pkgutil.walk_packages(beelens.__path__, "beelens."):
    importlib.import_module(module.name)

for path in Path("/mnt/0").glob("*.zip"):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            member, data = name, old.read(name)
            if name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") in sys.modules:
                # Without docstrings, which are a seventh of numpy's download.
                code = marshal.dumps(compile(data, name, "exec", optimize=2))
                member, data = f"{name}c", importlib.util.MAGIC_NUMBER + bytes(12) + code
            new.writestr(zipfile.ZipInfo(member), data, zipfile.ZIP_DEFLATED)
