"""The core's unit tests again, on Pyodide's Python and its numpy with 32-bit integers."""

import importlib.util
import shutil
from pathlib import Path

from web.build import ROOT, WEB, in_pyodide

SCRIPT = """
import sys
sys.dont_write_bytecode = True
sys.path.append("/mnt/1")
import numpy, pytest
assert numpy.array([1]).itemsize == 4
options = "-q -p no:cacheprovider -p no:faulthandler --capture=sys /mnt/1/tests"
assert pytest.main(options.split()) == 0
"""


def test_the_core_passes_in_pyodide(tmp_path, capfd):
    for package in ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"):
        shutil.copytree(Path(importlib.util.find_spec(package).origin).parent, tmp_path / package)
    shutil.copy(importlib.util.find_spec("py").origin, tmp_path)
    shutil.copytree(ROOT / "tests/core", tmp_path / "tests/core")
    (tmp_path / "run.py").write_text(SCRIPT)
    in_pyodide(tmp_path / "run.py", WEB / "dist/runtime", tmp_path)
    assert " passed" in capfd.readouterr().out
