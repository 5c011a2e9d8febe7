"""Fine-tune a shipped model on your corrections: `python -m improve JOB DATA --out RELEASE`."""

import argparse
import json
import shutil
import sys
import tempfile
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import torch

from beelens.core.errors import InputError
from beelens.native.models import Model, shipped_releases
from export.__main__ import UNSTATED
from export.release import release, write_json
from improve.jobs import JOBS, SPLIT, Job
from parity.browser import Probe, chromium, hosted, release_files
from parity.compare import ParityError
from training.loop import ARGUMENTS, Run, lineage, read_run, train
from training.registry import TASKS

FEWEST = 4
MAX_UNPACKED_BYTES, MAX_MEMBERS = 20 * 10**9, 200_000


def _unpacked(data: Path, scratch: Path) -> Path:
    if data.is_dir():
        return data
    with zipfile.ZipFile(data) as archive:
        members = archive.infolist()
        if len(members) > MAX_MEMBERS or sum(m.file_size for m in members) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{data} unpacks to more than {MAX_UNPACKED_BYTES // 10**9} GB or "
                f"{MAX_MEMBERS} files"
            )
        archive.extractall(scratch / "data" / "corrections")
    return scratch / "data" / "corrections"


def _credits(base: Path) -> str:
    card = base / "README.md"
    text = card.read_text(encoding="utf-8") if card.exists() else ""
    inherited = text.partition("## Sources and terms")[2].strip() or UNSTATED
    return f"Fine-tuned on its maker's corrections, from a model with these sources.\n\n{inherited}"


def improve(job: Job, data: Path, base: Path, out: Path, scratch: Path) -> None:
    """Writes `out` only if the new model is no worse on held-out data, and passes parity."""
    if job.count(data) < FEWEST:
        raise InputError(f"it takes at least {FEWEST} corrected pictures, since some are held out")
    old, network = Model(base, job.stem), read_run(base).network
    # Corrections train the whole pose network, also where its last run was of the close look.
    network = "bee-pose" if network == "bee-kinds" else network
    options = job.options()
    task = TASKS[network](data, SPLIT, **options)
    run, trained, made = (
        Run(network, SPLIT, 0, job.recipe, base.name, options),
        scratch / "run",
        scratch / "release",
    )
    train(task, run, trained, init=base, device="cuda" if torch.cuda.is_available() else "cpu")
    name, before = job.error(task.test(old))
    _, after = job.error(release(trained, data, made, _credits(base)))
    print(f"On the held-out quarter, {name}: {before:.3f} before, {after:.3f} after.")
    if not after <= before:
        raise InputError("The new model is worse, so no release was written. Correct more pictures")
    with hosted(release_files(made, "models")) as address, chromium() as browser:
        job.parity(Probe(browser.new_page(), address), Model(made, job.stem), data)
    named = options | {key: Path(options[key]).name for key in options.keys() & {"teacher"}}
    earlier = lineage(options.get("teacher"), base)
    write_json(made / ARGUMENTS, asdict(replace(run, options=named, earlier=earlier)))
    figures = json.loads((made / "eval-test.json").read_bytes())
    write_json(made / "eval-test.json", figures | {"before_and_after": {name: [before, after]}})
    shutil.move(made, out)
    print(f"Parity passed. The release is in {out}.")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m improve", description=__doc__)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("data", type=Path, help="the app's training set, packed or not")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the release")
    parser.add_argument("--base", type=Path, help="a release to start from, if not the shipped one")
    parser.add_argument("--steps", type=int)
    args = parser.parse_args(argv)
    job = JOBS[args.job]
    job = replace(job, recipe=replace(job.recipe, steps=args.steps or job.recipe.steps))
    if args.out.exists():
        sys.exit(f"{args.out} exists already. Choose a new folder")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            base = args.base or shipped_releases()[job.stem]
            improve(job, _unpacked(args.data, Path(scratch)), base, args.out, Path(scratch))
    except ParityError as error:
        sys.exit(f"The browser and Python disagree, so no release was written: {error}")
    except (InputError, OSError, zipfile.BadZipFile) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
