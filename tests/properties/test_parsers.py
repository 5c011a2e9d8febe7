"""Any damage to a file gives a result or an `InputError`, and what is written reads back."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beelens.core import table
from beelens.core.errors import InputError
from beelens.core.names import FileNames
from beelens.entrance.bees import Bees
from beelens.entrance.formats import coco, cvat, mot, yolo, zones_json
from beelens.entrance.zones import Layout, Zone
from beelens.flowers.formats import flowers_csv
from beelens.wings.formats import dw_xml, identifly_csv, index_table, tps, wings_csv
from tests.core.builders import as_xml, references, wings

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)
SQUARE = np.array([[10.0, 10], [90, 10], [90, 60], [10, 60]])
COCO = {
    "images": [{"id": 1, "file_name": "a.jpg"}],
    "categories": [{"id": 1, "name": "bee", "keypoints": ["head", "stinger"]}],
    "annotations": [
        {"image_id": 1, "category_id": 1, "bbox": [8, 3, 4, 4], "keypoints": [9, 4, 2, 11, 6, 2]}
    ],
}
CVAT = b"""<annotations><image name="a.jpg"><box xtl="80" ytl="30" xbr="120.5" ybr="70"/>
<points points="90,40;110,60"/></image></annotations>"""
FILES = {
    "wings.csv": (lambda data: wings_csv.read("a", data), wings_csv.write(wings(2))),
    "identifly.csv": (lambda data: identifly_csv.read("a", data), identifly_csv.write(wings(2))),
    "indices.csv": (
        lambda data: index_table.read("a", data),
        b"colony,CI,DsA\nA,2.5,1.2\nB,2,-3\n",
    ),
    "wings.tps": (lambda data: tps.read("a", data), tps.write(wings(2))),
    "lineage.dw.xml": (lambda data: dw_xml.read("a", data), as_xml(references().lineage)),
    "flowers.csv": (flowers_csv.read, b"camera,flower,x,y,w,h\nN,a,10,20,30.5,40\nN,b,5,6,7,8\n"),
    "zones.json": (zones_json.read, zones_json.write(Layout(SQUARE, SQUARE, (Zone("z", SQUARE),)))),
    "mot.txt": (
        lambda data: list(mot.read(io.BytesIO(data))),
        b"1,1,10.5,20,30,40,0.9,-1,-1,-1\n2,1,12.5,21,30,40,0.8,-1,-1,-1\n",
    ),
    "yolo.txt": (
        lambda data: yolo.read_bees(data, (200, 100)),
        b"0 0.5 0.5 0.2 0.4 0.45 0.4 2 0.55 0.6 1\n1 0.25 0.3 0.1 0.2 0.2 0.25 2 0.3 0.35 2\n",
    ),
    "coco.json": (coco.read, json.dumps(COCO).encode()),
    "cvat.xml": (cvat.read, CVAT),
}
PIECES = [*'",;\t\n\r =<>[]{}-.0\x00', "", "nan", "inf", "1e999", "9" * 30, "null", "LM=", "\ufeff"]
EDITS = st.tuples(
    st.floats(0, 1),
    st.integers(0, 12),
    st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3),
)
NAMES = st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=12)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", FILES)
@seeded
@given(edits=st.lists(EDITS, min_size=1, max_size=3))
def test_damage_never_crashes_a_reader(name, edits):
    read, data = FILES[name]
    for place, length, piece in edits:
        start = int(place * len(data))
        data = data[:start] + piece + data[start + length :]
    try:
        read(data)
    except InputError as error:
        message = str(error)
    else:
        return
    assert 10 < len(message) < 400


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("nest", [b"[", b"a(", b"<a>", b'{"zones":'])
def test_deep_nesting_is_refused(name, nest):
    read, clean = FILES[name]
    assert read(clean)
    try:
        result = read(nest * 100_000)
    except InputError:
        result = None
    assert not result or not any(map(len, result))


def test_a_pasted_table_gives_the_same_colonies():
    pasted = "```csv\ncolony,CI\nHive A,2.5\nHive\N{NO-BREAK SPACE}A,2.1\n```\n"
    assert [wing.colony for wing in index_table.read("a", pasted.encode())] == ["Hive A"] * 2


@pytest.mark.parametrize(("name", "number"), [("coco.json", b"8"), ("cvat.xml", b"80")])
def test_a_box_that_is_no_number_is_refused(name, number):
    read, data = FILES[name]
    with pytest.raises(InputError, match="box"):
        read(data.replace(number, b"NaN", 1))


@seeded
@given(NAMES, st.floats(-1e9, 1e9).map(lambda number: round(number, 6)))
def test_a_cell_reads_back_and_is_never_a_formula(name, number):
    data = table.write(["id", "name", "value"], [[1, name, number]])
    [row] = table.read(data, lambda header: "name" in header)
    assert not row.cells["name"].lstrip().startswith(tuple("=+-@"))
    assert row.text("name") == name.replace("\N{NO-BREAK SPACE}", " ").strip()
    assert row.number("value") == pytest.approx(number, rel=1e-9)


@seeded
@given(
    st.lists(NAMES | st.sampled_from(["..", "../x", "CON", "a", "A", "a/b", "a\\b"]), max_size=6)
)
def test_file_names_stay_in_their_folder_and_apart(wanted):
    names = FileNames()
    made = [names.new(name, ".html") for name in wanted]
    assert len({name.casefold() for name in made}) == len(made)
    assert not any(set(name) & set("/\\:") or name.startswith(".") for name in made)


@settings(seeded, max_examples=30)
@given(st.sampled_from([wings_csv, identifly_csv, tps]), st.sets(st.integers(0, 18), max_size=5))
def test_missing_landmarks_stay_missing(form, missing):
    [wing] = wings(1)
    landmarks = wing.landmarks.copy()
    landmarks[list(missing)] = np.nan
    [read] = form.read("a", form.write([replace(wing, landmarks=landmarks)]))
    assert set(np.flatnonzero(np.isnan(read.landmarks[:, 0]))) == missing


@seeded
@given(st.lists(st.tuples(st.floats(40, 160), st.floats(40, 60), st.floats(0, 7)), max_size=4))
def test_yolo_labels_read_back(places):
    ends = [[(x + s * np.cos(a), y + s * np.sin(a)) for s in (20, -20)] for x, y, a in places]
    bees = Bees.from_ends(np.reshape(ends, (-1, 2, 2)))
    read = yolo.read_bees(yolo.write_bees(bees, (200, 100)), (200, 100))
    assert read.rows[:, :9] == pytest.approx(bees.rows[:, :9], abs=1e-3)
