"""From file to indices, the app's downloads against the command line's."""

import csv

from PIL import Image

from beelens.cli import main
from parity.app import App
from parity.compare import close
from training.wings import samples

# The runtimes differ in the last digits, and so may the second view, which follows the first.
TOLERANCE = 0.03


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def compare(name, python, browser):
    assert len(python) == len(browser) > 0
    for ours, theirs in zip(python, browser, strict=True):
        for column, value in ours.items():
            place = f"{name}, {ours['colony']}, wing {ours.get('wing')}, {column}"
            if value.lstrip("-").replace(".", "", 1).isdigit():
                close(
                    place,
                    "value",
                    [[float(value)]],
                    [[float(theirs[column])]],
                    TOLERANCE if column[0] in "xy" else 0.01,
                )
            else:
                assert value == theirs[column], place


def check(browser, address, paths, out):
    assert main(["wings", *map(str, paths), "--out", str(out)]) == 0
    with browser.new_context() as context:
        app = App(context.new_page(), address)
        app.measure(paths)
        compare("wings.csv", rows(out / "wings.csv"), rows(app.download("wings.csv")))
        compare("colonies.csv", rows(out / "colonies.csv"), rows(app.download("colonies.csv")))


def test_drawn_sheets(browser, address, tmp_path):
    paths = [tmp_path / name for name in ("a.png", "b.jpg", "c.tif")]
    for seed, (path, count, dpi) in enumerate(
        zip(paths, (12, 5, 2), (1200, 2400, 4000), strict=True)
    ):
        sheet = samples.sheet(count, dpi, seed=seed, turn=3)[0]
        Image.fromarray(255 - sheet if seed == 1 else sheet).save(path)
    check(browser, address, paths, tmp_path / "out")


def test_real_scans(browser, address, data, tmp_path):
    names = ("B2.jpg", "M475.jpg", "Ruche_18.jpg")
    check(browser, address, [data / "evaluate/wings/scans" / name for name in names], tmp_path)
