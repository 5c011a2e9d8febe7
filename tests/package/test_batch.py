import os
import subprocess
import sys
import time
from pathlib import Path

import distributed
import pytest

from beelens.cli import main
from beelens.core.errors import InputError
from beelens.core.job import Task
from beelens.native import batch
from beelens.native.scenes import LocalHost

ROOT = Path(__file__).parents[2]


def shout(task, folder, report):
    (source,) = task.inputs
    text = source.read_text()
    (folder / "begun").touch()
    if text == "bad":
        raise InputError("it is bad")
    if text == "bug":
        raise ZeroDivisionError("oh")
    if text == "fatal" and not (died := source.with_suffix(".died")).exists():
        # Once the others are done, end this process as a power cut would.
        while len(list(folder.parent.glob("[!.]*/.finished"))) < int(task.settings or 0):
            time.sleep(0.01)
        died.touch()
        os._exit(9)
    (folder / "result").write_text(text.upper() + task.settings)


def tasks(folder, settings="", **texts):
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text)
    return [Task(path.stem, (path,), None, settings) for path in sorted(folder.glob("*.txt"))]


def results(ends):
    done, failed = ends
    named = {d.task.name: ((d.folder / "result").read_text(), d.skipped) for d in done}
    named |= {task.name: (problem, False) for task, problem in failed}
    return [named[name] for name in sorted(named)]


def test_only_what_changed_or_failed_is_done_again(tmp_path):
    def run(settings="", again=False, **texts):
        given = tasks(tmp_path, settings, **texts)
        return results(batch.run(shout, given, tmp_path / "out", again=again))

    failed = [("it is bad", False), ("it failed with ZeroDivisionError: oh", False)]
    assert run(a="a", b="b", c="bad", d="bug") == [("A", False), ("B", False), *failed]
    assert run(b="bb") == [("A", True), ("BB", False), *failed]
    assert run("!") == run("!", again=True) == [("A!", False), ("BB!", False), *failed]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a", "b"]


def test_a_folder_of_the_user_is_not_replaced(tmp_path):
    (tmp_path / "out/a").mkdir(parents=True)
    _, [(_, problem)] = batch.run(shout, tasks(tmp_path, a="a"), tmp_path / "out")
    assert "in the way" in problem


def test_a_killed_run_leaves_only_whole_results_and_goes_on(tmp_path):
    given, out = tasks(tmp_path, "1", a="a", b="fatal"), tmp_path / "out"
    script = (
        "import sys; from tests.package.test_batch import *; here = Path(sys.argv[1]);"
        "batch.run(shout, tasks(here, '1'), here / 'out')"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT).returncode == 9
    assert [path.name for path in out.glob("[!.]*")] == ["a"]
    assert results(batch.run(shout, given, out)) == [("A1", True), ("FATAL1", False)]
    assert sorted(path.name for path in out.iterdir()) == ["a", "b"]


def test_a_cluster_finishes_though_a_worker_is_killed(tmp_path):
    given, out = tasks(tmp_path, a="a", b="fatal", c="bad", d="d"), tmp_path / "out"
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        outcomes = batch.run(shout, given, out, cluster.scheduler_address)
    assert (tmp_path / "b.died").exists()
    assert [text for text, _ in results(outcomes)] == ["A", "FATAL", "it is bad", "D"]
    assert sorted(path.name for path in out.iterdir()) == ["a", "b", "d"]


@pytest.mark.parametrize(
    ("options", "measured"), [([], ["b.png"]), (["--again"], ["a.png", "b.png"])]
)
def test_wings_skips_finished_pictures(sheet, tmp_path, monkeypatch, options, measured):
    command, opened = ["wings", str(tmp_path / "in"), "--out", str(tmp_path / "out")], []
    sheet("in/a.png", 2)
    sheet("in/b.png", 1)
    assert main(command) == 0
    before, real = (tmp_path / "out/wings.csv").read_bytes(), LocalHost.open
    os.utime(tmp_path / "in/b.png", (0, 0))
    monkeypatch.setattr(
        LocalHost,
        "open",
        lambda host, path: opened.append(Path(path).name) or real(host, path),
    )
    assert main(command + options) == 0
    assert (sorted(opened), (tmp_path / "out/wings.csv").read_bytes()) == (measured, before)
