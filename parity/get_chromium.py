"""Installs a Chromium for the tests, if the computer has none: `python -m parity.get_chromium`."""

import os
import shutil
import subprocess
import sys

from parity.browser import launch_options


def main() -> None:
    if launch_options()["executable_path"]:
        return
    # A container that runs as root lacks the libraries of Playwright's build. Debian's brings them.
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends"]
        subprocess.run([*install, "chromium", "fonts-liberation"], check=True)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    main()
