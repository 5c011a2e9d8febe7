"""The package as users get it: installed elsewhere, without torch or Node."""

import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

from parity.app import App

ROOT = Path(__file__).parents[2]


def test_a_wheel_built_from_a_git_url(tmp_path, sheet, browser):
    def git(*arguments, cwd):
        return subprocess.run(
            ["git", *arguments], cwd=cwd, check=True, capture_output=True, text=True
        ).stdout

    source = tmp_path / "source"
    for name in git(
        "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT
    ).splitlines():
        if (ROOT / name).exists():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    git("init", cwd=source)
    git("add", ".", cwd=source)
    git(
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "-m",
        "test",
        cwd=source,
    )
    build = ["wheel", "-q", "--no-deps", "-w", tmp_path, f"git+{source.as_uri()}"]
    subprocess.run([sys.executable, "-m", "pip", *build], check=True)
    [wheel] = tmp_path.glob("*.whl")
    assert sum(name.endswith("landmarks.onnx") for name in zipfile.ZipFile(wheel).namelist()) == 1

    venv.create(tmp_path / "venv", with_pip=True)
    tools = tmp_path / "venv" / "bin"
    subprocess.run([tools / "pip", "install", "-q", wheel], check=True)
    assert not list(tmp_path.glob("venv/lib/*/site-packages/torch"))
    scan, bare = sheet("Hive.jpg"), {"cwd": tmp_path, "env": {"PATH": str(tools)}, "text": True}
    assert "12 of 12 wings used" in subprocess.check_output(
        [tools / "beelens", "wings", scan], **bare
    )

    command = [tools / "beelens", "app", "--no-browser", "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, **bare) as server,
        browser.new_context() as context,
    ):
        try:
            app = App(context.new_page(), server.stdout.readline().split()[3])
            app.measure([scan])
            assert "12 of 12" in app.page.locator(".report").inner_text()
        finally:
            server.terminate()
    subprocess.run([tools / "beelens", "app", "--out", "site"], check=True, **bare)
    assert (tmp_path / "site/models/finder.onnx").exists()
