from dataclasses import astuple, replace

import numpy as np
import pytest

from beelens.wings.anatomy import TEMPLATE
from beelens.wings.colony import Colony, ruttner_classes, ruttner_edge, summarise
from beelens.wings.indices import Indices, discoidal_shift, indices
from beelens.wings.ranking import rank
from beelens.wings.report import page
from beelens.wings.standards import STANDARDS
from beelens.wings.wing import Wing
from tests.core.builders import lineage_shape, placed, references, wings


def summary(members, caste="worker", name="Hive"):
    return summarise(Colony(name, members, caste), STANDARDS, references())


@pytest.mark.parametrize("mirrored", [False, True])
def test_indices_do_not_depend_on_how_the_wing_lies(mirrored):
    assert astuple(indices(placed(TEMPLATE, 3.1, 2, mirrored))) == pytest.approx(
        astuple(indices(TEMPLATE))
    )


def test_discoidal_shift_is_positive_toward_the_tip():
    assert discoidal_shift(100 + 0j, 0j, 50 + 10j, 40 + 10j) == pytest.approx(45)


def test_a_missing_landmark_takes_only_its_own_indices():
    landmarks = TEMPLATE.copy()
    landmarks[9] = np.nan
    assert np.isnan(astuple(indices(landmarks))).tolist() == [False, False, True, False]


@pytest.mark.parametrize(
    ("status", "verdict", "used"),
    [
        ("ok", None, 1),
        ("review", None, 0),
        ("rejected", None, 0),
        ("review", "confirmed", 1),
        ("ok", "excluded", 0),
    ],
)
def test_which_wings_count(status, verdict, used):
    result = summary(wings(1, status=status, verdict=verdict))
    assert (result.used, result.total, result.spreads["cubital_index"].count) == (used, 1, used)


def test_a_cut_wing_gives_indices_but_no_shape():
    members = wings(12)
    members[0].landmarks[15:18] = np.nan
    colony = Colony("Hive", members)
    assert (len(colony.shapes), np.isfinite(colony.values("cubital_index")).sum()) == (11, 12)


@pytest.mark.parametrize("label", "ACMO")
def test_lineage_from_left_and_right_wings(label):
    result = summary(wings(20, lineage_shape(label)))
    assert result.lineage == label
    assert result.typicality > 0.5


@pytest.mark.parametrize(
    ("members", "caste", "note"),
    [
        (wings(9, lineage_shape("C")), "worker", "Too few wings for a lineage"),
        (wings(20, lineage_shape("C")), "drone", "unvalidated"),
        (wings(20, lineage_shape("C", "M")), "worker", "between lineages C and M"),
        (wings(20, lineage_shape("C") * (1, 0.85)), "worker", "resembles no reference"),
    ],
    ids=["few", "drones", "a cross is not called African", "seen aslant"],
)
def test_no_lineage_is_given(members, caste, note):
    result = summary(members, caste)
    assert (result.lineage, result.subspecies) == ("", "")
    assert note in result.notes[0]
    assert result.judged == (len(members) if caste == "worker" else 0)


def test_ruttner_classes():
    assert [round(ruttner_edge(step), 2) for step in (0, 10, 12, 15)] == [1, 2, 2.33, 3]
    assert ruttner_classes(np.array([1.99, 2, 2.13, 3, np.nan])) == {9: 1, 10: 2, 15: 1}


def test_ranking_weighs_the_number_of_wings():
    def colony(name, inside, outside, caste="worker"):
        given = [Indices(2.6, 1, 2.7, 3)] * inside + [Indices(1.6, 0.8, 3, -3)] * outside
        return summary([Wing("t.csv", origin="table", given=each) for each in given], caste, name)

    colonies = [
        colony("two", 2, 0),
        colony("drones", 9, 0, "drone"),
        colony("many", 48, 2),
        colony("dark", 1, 20),
    ]
    ranking = rank(colonies)
    assert ranking.standard == "carnica"
    assert [(p.summary.name, p.rank) for p in ranking.places] == [
        ("many", 1),
        ("two", 2),
        ("dark", 3),
        ("drones", None),
    ]
    assert rank(colonies, "mellifera").places[0].summary.name == "dark"
    assert "Another method measured 2" in colonies[0].notes[-1]


def test_the_report_keeps_users_text_as_text():
    text = '"><script>alert(1)</script>'
    members = [replace(wing, file=text, reason=text, model=text) for wing in wings(12)]
    own = replace(references(), own=(replace(references().lineage, name=text),))
    html = page.document(
        Colony(text, members, "worker", text, text, text, text),
        [replace(STANDARDS[0], name=text)],
        own,
    ).decode()
    assert "<script" not in html
    assert html.count("<figure>") == 4
    assert "12 of 12 worker wings used" in html


@pytest.mark.parametrize(
    "members", [[], wings(1), wings(3, status="rejected")], ids=["none", "one", "unused"]
)
def test_a_report_on_hardly_any_wings(members):
    html = page.document(Colony("Hive", members), STANDARDS, references()).decode()
    assert "Too few wings" in html
    assert ">nan" not in html
    assert '"nan' not in html
