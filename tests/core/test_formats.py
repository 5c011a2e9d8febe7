import json
import zlib
from dataclasses import astuple, replace

import numpy as np
import pytest

from beelens.browser.records import plain, typed
from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.names import FileNames
from beelens.wings.anatomy import TEMPLATE
from beelens.wings.formats import dw_png, dw_xml, identifly_csv, index_table, tps, wings_csv, y_up
from beelens.wings.indices import Indices
from beelens.wings.wing import Wing
from tests.core.builders import as_xml, lineage_shape, references, wings

HEADER = dw_png.SIGNATURE + dw_png.chunk(b"IHDR", (900).to_bytes(4) + (320).to_bytes(4) + bytes(5))
TEXT = (
    b"landmarks:"
    + " ".join(f"{v:.0f}" for v in TEMPLATE.ravel()).encode()
    + b";resolution:94488.000000;"
)


def assert_same(read, written):
    ours, theirs = (np.array([wing.landmarks for wing in side]) for side in (read, written))
    assert ours == pytest.approx(theirs, abs=0.006, nan_ok=True)


@pytest.fixture
def sample():
    members = wings(3)
    members[1].landmarks[16] = np.nan
    return [replace(members[0], pixels_per_metre=94488), *members[1:]]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        (b"tEXt", TEXT),
        (b"zTXt", b"\0" + zlib.compress(TEXT)),
        (b"iTXt", b"\1\0en\0\0" + zlib.compress(TEXT)),
    ],
    ids=["plain", "compressed", "international"],
)
def test_dw_png(kind, body):
    wing = dw_png.read("a.dw.png", HEADER + dw_png.chunk(kind, dw_png.KEYWORD + body))
    assert (wing.landmarks == TEMPLATE).all()
    assert (wing.origin, wing.pixels_per_metre, wing.picture_size) == (
        "imported",
        94488,
        (900, 320),
    )
    assert dw_png.write(wing, HEADER) == HEADER + dw_png.chunk(b"tEXt", dw_png.KEYWORD + TEXT)


def test_png_without_19_landmarks():
    assert dw_png.read("a.png", HEADER) is None
    with pytest.raises(InputError, match="2 landmarks"):
        dw_png.read("a.png", HEADER + dw_png.chunk(b"tEXt", dw_png.KEYWORD + b"landmarks:1 2 3 4;"))


@pytest.mark.parametrize("module", [tps, identifly_csv])
def test_y_is_up_and_missing_stays_missing(module, sample):
    data = module.write(sample)
    assert f"{3000 - sample[0].landmarks[0, 1]:.5f}"[:7].encode() in data
    assert_same([y_up.on_picture(wing, (4000, 3000)) for wing in module.read("a", data)], sample)
    assert module.write(module.read("a", data)) == data


def test_tps_with_a_scale_on_some_specimens_is_not_rescaled(sample):
    text = (
        tps.write(sample)
        .decode()
        .replace("LM=", "lm = ")
        .replace("IMAGE=", "CURVES=1\nPOINTS=1\n5 5\nImage=C:\\bees\\")
    )
    read = tps.read("a.tps", text.encode())
    assert [wing.pixels_per_metre for wing in read] == [pytest.approx(94488), None, None]
    assert {wing.file for wing in read} == {"sheet.png"}
    assert_same([y_up.on_picture(wing, (4000, 3000)) for wing in read], sample)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"LM=36\n1 2\n", "needs LM=19"),
        (b"LM=19\n1 2\nID=1", "has 1 points"),
        (b"LM=19\n1 x\n", "line 2"),
        (b"hello", "not a TPS"),
        (b"\xff\xfeL\0", "UTF-8"),
    ],
)
def test_bad_tps(data, cause):
    with pytest.raises(InputError, match=cause):
        tps.read("a.tps", data)


SPREADSHEETS = {
    "semicolons and decimal commas": lambda text: (
        text.replace(",", ";").replace(".", ",").replace(",png", ".png")
    ),
    "quotes": lambda text: "\n".join(
        '"' + line.replace(",", '";"') + '"' for line in text.splitlines()
    ),
    "tabs and capitals": lambda text: text.replace(",", "\t").replace("x", "X"),
    "title and empty rows": lambda text: "\ufeffMy wings, 2027\n\n" + text + ",,,\n\n",
    "a row of totals": lambda text: text + "Total" + ",5" * 38,
    "old line ends": lambda text: text.replace("\r\n", "\r"),
}


@pytest.mark.parametrize("way", SPREADSHEETS)
def test_csv_as_spreadsheets_save_it(way, sample):
    clean = identifly_csv.write(sample)
    assert_same(
        identifly_csv.read("a", SPREADSHEETS[way](clean.decode()).encode()),
        identifly_csv.read("a", clean),
    )


def test_a_cut_csv_is_refused(sample):
    with pytest.raises(InputError, match="line 4"):
        identifly_csv.read("a", identifly_csv.write(sample)[:-60])


def test_index_table():
    data = "No;CI;DS (°);Hantel index\n1;2,5;−1,5;0,9\n2;1,9;3;\nMean;2,2;0,75;0,9\n".encode()  # noqa: RUF001
    first, second = index_table.read("a.csv", data)
    assert astuple(first.indices) == pytest.approx((2.5, 0.9, np.nan, -1.5), nan_ok=True)
    assert np.isnan(second.indices.hantel_index)
    assert second.origin == "table"
    with pytest.raises(InputError, match="not a percentage"):
        index_table.read("a.csv", b"ci\n55.2\n")


def test_a_colony_named_like_a_total_is_kept():
    wings = index_table.read("a.csv", b"Colony,CI\nMax,2\nMax,3\nMean,2.5\n")
    assert [(wing.colony, wing.indices.cubital_index) for wing in wings] == [("Max", 2), ("Max", 3)]


def test_wings_csv_reads_back(sample):
    other = replace(
        sample[2], landmarks=TEMPLATE * np.nan, origin="table", given=Indices(2, 1, 3, -4)
    )
    written = [
        replace(sample[0], colony="=cmd|' /C calc'!A0", status="review", verdict="confirmed"),
        sample[1],
        other,
    ]
    data = wings_csv.write(written)
    assert b",'=cmd" in data
    read = wings_csv.read("wings.csv", data)
    assert_same(read, written)
    assert [(w.colony, w.used, w.origin) for w in read] == [
        (w.colony, w.used, w.origin) for w in written
    ]
    assert read[2].indices == other.indices


def test_negative_numbers_stay_numbers():
    assert (
        table.write(["a", "b", "c"], [[-1.5, "-1+2", float("nan")]]) == b"a,b,c\r\n-1.5,'-1+2,\r\n"
    )


def test_stored_records_read_back(sample):
    read = typed(Wing, json.loads(json.dumps(plain(sample[1]))))
    assert_same([read], [sample[1]])
    assert read.picture_size == (4000, 3000)


def test_dw_xml():
    data, shape = as_xml(references().lineage), lineage_shape("M") * (1, -1)
    assert dw_xml.read("a", data).classify(shape).distances == pytest.approx(
        references().lineage.classify(shape).distances
    )
    for damaged, cause in [
        (data[:-9], "not readable XML"),
        (data.replace(b'"means"', b'"m"'), "lacks"),
        (b"<a/>", "not an IdentiFly"),
    ]:
        with pytest.raises(InputError, match=cause):
            dw_xml.read("a", damaged)


def test_file_names_are_safe_and_distinct():
    names = FileNames()
    made = [
        names.new(name, ".html") for name in ("../../x", "Hive", "hive", "CON", "", "Пчела <1>")
    ]
    assert made == [
        "_.._x.html",
        "Hive.html",
        "hive (2).html",
        "_CON.html",
        "unnamed.html",
        "Пчела _1_.html",
    ]
