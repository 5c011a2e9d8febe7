"""The time and memory that `beelens entrance` takes on six minutes, and on an hour."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from bench.looping import looped

MINUTES = (6, 60)


def _boxes(data: Path, path: Path, minutes: int) -> list[str]:
    """BEE2420, of 200 s at 25 frames a second, over and over."""
    boxes = np.loadtxt(data / "evaluate/entrance/tracks/BEE2420/gt.txt", delimiter=",")[:, :7]
    boxes = boxes[np.argsort(boxes[:, 0], kind="stable")]
    with path.open("w") as file:
        for start in range(0, minutes * 1500, 5000):
            later = boxes + np.eye(7)[0] * start
            np.savetxt(file, later[later[:, 0] <= minutes * 1500], "%d", ",")
    return ["--detections", str(path), "--fps", "25"]


def _video(data: Path, path: Path, minutes: int) -> list[str]:
    """The white board's minute, over and over."""
    looped(data / "evaluate/entrance/videos/white-board.mp4", path, minutes)
    return [str(path)]


def run(data: Path, folder: Path, video: bool) -> None:
    print("| Input | Processor time | Peak memory |\n|---|---|---|")
    for minutes in MINUTES:
        make, name = (_video, "long.mp4") if video else (_boxes, "long.txt")
        inputs = make(data, folder / name, minutes)
        command = [sys.executable, "-m", "beelens", "entrance", *inputs, f"--out={folder}/long"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, used = os.wait4(process.pid, 0)
        if status:
            raise SystemExit("beelens entrance failed")
        seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
        print(f"| {minutes} minutes | {seconds:.1f} s | {megabytes:.0f} MB |", flush=True)
