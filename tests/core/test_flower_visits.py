import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from beelens.core.errors import InputError
from beelens.flowers import edits, flower_map
from beelens.flowers.analysis import CUT_SHORT, LOOKALIKE, analyse
from beelens.flowers.cameras import Camera
from beelens.flowers.formats import visits_csv
from beelens.flowers.hours import by_hour
from beelens.flowers.recall import recall
from beelens.flowers.scoring import by_bee, by_frame
from tests.core.flower_builders import CAMERA, NOON, analysed, bee, scan, spans, square

LINKING = {
    "a stay": (bee(range(10, 15)), [("A", 10, 14)]),
    "seen once": (bee([10]), []),
    "a fly-by across a flower": (bee([10], 70) + bee([11], 135), []),
    "off the flowers": (bee(range(10, 15), 350), []),
    "on the rim": (bee(range(10, 15), 100, 146), [("A", 10, 14)]),
    "inside the flower": (bee([10, 11]) + bee([22], 125, 75), [("A", 10, 22)]),
    "seen going in and coming out": (bee([10]) + bee([16], 110), [("A", 10, 16)]),
    "long apart": (bee([10, 11, 40, 41]), [("A", 10, 11), ("A", 40, 41)]),
    "seen to leave": (bee([10, 11, 20, 21]) + bee([12], 100, 190), [("A", 10, 11), ("A", 20, 21)]),
    "to the next flower and back": (
        bee([10, 11, 16, 17], 130) + bee(range(12, 16), 170),
        [("A", 10, 11), ("B", 12, 15), ("A", 16, 17)],
    ),
    "two bees": (bee(range(10, 15), 80) + bee(range(12, 20), 120), [("A", 10, 14), ("A", 12, 19)]),
    "faint beside a clear one": (bee([10]) + bee([11], score=0.3), [("A", 10, 11)]),
    "a run of doubtful ones": (bee(range(10, 15), score=0.35), [("A", 10, 14)]),
    "only faint": (bee(range(10, 15), score=0.15), []),
    "a faint thing next to a bee": (
        bee(range(10, 15)) + bee(range(10, 15), 120, score=0.2),
        [("A", 10, 14)],
    ),
}


@pytest.mark.parametrize(("seen", "expected"), LINKING.values(), ids=LINKING)
def test_sightings_become_visits(seen, expected):
    assert spans(analysed(seen)) == expected


def rows(name, *analyses):
    return list(csv.DictReader(io.StringIO(visits_csv.write(name, analyses).decode())))


def test_without_outlines_a_bee_that_moves_on_makes_another_visit():
    analysis = analysed(bee([10, 11]) + bee([12, 13], 300), Camera("cam"))
    assert spans(analysis) == [("whole picture", 10, 11), ("whole picture", 12, 13)]


def test_a_slow_fly_by_in_quick_frames_is_no_visit():
    seen = [one for n in range(8) for one in bee([10 + n], 65 + 10 * n)]
    assert spans(analysed(seen, seconds=0.1)) == []


def test_a_long_interval_gives_unsure_visits_and_says_why():
    analysis = analysed(bee([10]) + bee([20, 21]), seconds=30)
    found = [(row["status"], row["duration_s"]) for row in rows("visits.csv", analysis)]
    assert found == [("unsure", ""), ("found", "60")]
    assert "too long to tell a visit from a fly-by" in analysis.notes[0]


def test_a_video_is_in_frames_until_it_has_an_interval():
    seen = bee(range(10, 15))
    [before] = rows("visits.csv", analysed(seen, seconds=None))
    assert [before[c] for c in ("arrival", "duration_s", "arrival_s", "frames")] == [
        "",
        "",
        "",
        "5",
    ]
    assert rows("hours.csv", analysed(seen, seconds=None))[0]["observed_minutes"] == ""
    timed = replace(CAMERA, interval=2, start="2025-05-01 11:00")
    [after] = rows("visits.csv", analysed(seen, timed, seconds=None))
    assert (after["arrival"], after["departure"]) == ("2025-05-01T11:00:20", "2025-05-01T11:00:28")
    assert after["duration_s"] == "10"


def test_a_gap_is_unobserved_time_and_ends_a_visit():
    # Ten minutes up to five past twelve, nothing for two hours, and ten minutes more.
    seconds = [*range(-300, 300), *range(7500, 8100)]
    analysis = analysed(bee(range(597, 603)), seconds=seconds, unread=range(60))
    assert spans(analysis) == [("A", 597, 599), ("A", 600, 602)]
    assert all(CUT_SHORT in visit.reason for visit in analysis.visits)
    hours = [(h.hour[11:], h.minutes, h.visits) for h in by_hour([analysis]) if h.flower == "A"]
    assert hours == [("11:00", 4, 0), ("12:00", 5, 1), ("13:00", 0, None), ("14:00", 10, 1)]
    assert sum(float(row["seconds"]) for row in rows("unobserved.csv", analysis)) == 60 + 7200


def test_a_clock_that_counts_whole_seconds_makes_no_gaps():
    analysis = analysed(seconds=np.floor(np.arange(600) * 1.3))
    assert rows("unobserved.csv", analysis) == []
    assert by_hour([analysis])[0].minutes == pytest.approx(13, abs=0.03)


def test_one_camera_s_recordings_share_their_hours():
    parts = [analysed(bee([5, 6]), frames=600, start=NOON + at) for at in (0, 1200)]
    assert [(h.flower, h.minutes, h.visits, h.rate) for h in by_hour(parts)] == [
        ("A", 20, 2, 6),
        ("B", 20, 0, 0),
        ("C", 20, 0, 0),
    ]


def after(analysis, review):
    return analyse(analysis.scan, analysis.camera, review)


EDITS = {
    "reject": (lambda a: edits.decide(a, a.visits[:1], "no visit"), [(50, 53)]),
    "split": (lambda a: edits.split(a, a.visits[0], 13), [(10, 12), (13, 15), (50, 53)]),
    "merge": (lambda a: edits.merge(a, a.visits[0]), [(10, 53)]),
    "shorten": (lambda a: edits.set_ends(a, a.visits[0], 13, 15), [(13, 15), (50, 53)]),
    "lengthen": (lambda a: edits.set_ends(a, a.visits[0], 10, 18), [(10, 18), (50, 53)]),
    "add": (lambda a: edits.add(a, 80, 200, 100), [(10, 15), (50, 53), (80, 80)]),
}


@pytest.mark.parametrize(("edit", "expected"), EDITS.values(), ids=EDITS)
def test_edits(edit, expected):
    analysis = analysed(bee(range(10, 16)) + bee(range(50, 54)))
    assert [span[1:] for span in spans(after(analysis, edit(analysis)))] == expected


@pytest.mark.parametrize(
    "edit",
    [
        lambda a: edits.split(a, a.visits[0], 10),
        lambda a: edits.merge(a, a.visits[0]),
        lambda a: edits.set_ends(a, a.visits[0], 20, 15),
        lambda a: edits.add(a, 5, 350, 100),
        lambda a: edits.add(a, 12, 101, 100),
    ],
)
def test_senseless_edits_are_refused(edit):
    with pytest.raises(InputError):
        edit(analysed(bee(range(10, 16))))


def test_rejecting_a_leaf_sinks_its_lookalikes_and_no_bee():
    leaf = bee([10, 11, 50, 51, 80, 81], 500, 300, 0.9, look=1)
    analysis = analysed(leaf + bee([30, 31], 500, 300))
    taught = after(analysis, edits.decide(analysis, analysis.visits[:1], "not a bee"))
    assert spans(taught) == [("C", 30, 31)]
    assert [v.first for v in taught.visits if LOOKALIKE in v.reason] == [50, 80]
    assert [row["frame"] for row in rows("bees.csv", taught)] == ["30", "31"]
    # A real bee that only flew by teaches nothing against bees.
    assert (
        len(after(analysis, edits.decide(analysis, analysis.visits[:1], "no visit")).counted) == 3
    )


def test_marking_a_bee_brings_up_its_lookalikes():
    faint = bee([10, 11, 12, 50, 51], score=0.15, look=2) + bee([70, 71], score=0.15, look=3)
    analysis = analysed(faint, frames=600)
    assert spans(analysis) == []
    taught = after(analysis, edits.add(analysis, 11, 103, 98))
    found = [(visit.first, visit.last, visit.status) for visit in taught.visits]
    assert found == [(10, 12, "added"), (50, 51, "unsure")]


def test_decisions_outlast_a_change_of_outlines():
    analysis = analysed(bee([10, 11]))
    review = edits.name_species(analysis, analysis.visits[0], " Bombus ")
    [visit] = analyse(analysis.scan, Camera("cam", [square("New", 110, 90)]), review).visits
    assert (visit.flower, visit.status, visit.species) == ("New", "confirmed", "Bombus")


def test_a_restless_place_counts_for_less_and_a_busy_flower_does_not():
    bud = bee(range(0, 100, 2), 500, 300, 0.1) + bee([41, 43], 503, 300, 0.8)
    busy = bee(range(5, 90)) + bee([41, 43], 200, 100, 0.8)
    assert spans(analysed(bud + busy)) == [("A", 5, 89), ("B", 41, 43)]


def test_a_doubtful_thing_at_the_picture_s_edge_is_no_bee():
    seen = bee([10, 11], 2, score=0.7) + bee([30, 31], 300, score=0.7)
    assert spans(analysed(seen, Camera("cam"))) == [("whole picture", 30, 31)]


def test_recall_is_estimated_from_random_empty_stretches():
    analysis = analysed([one for n in range(20) for one in bee([50 * n, 50 * n + 1])], frames=1000)
    offered = []
    for number in range(20):
        offered.append(recall(analysis).next)
        analysis = after(analysis, edits.check(analysis, offered[-1], number == 0))
    assert len(set(offered)) == 20
    assert offered != sorted(offered)
    assert all(first % 50 for first in offered)
    result = recall(analysis)
    # One in twenty of about 96 empty stretches.
    assert result.estimate == pytest.approx(20 / (20 + 4.8))
    assert 0.4 < result.low < result.estimate


def test_users_words_stay_text():
    analysis = analysed(bee([10, 11]), Camera("=cam", [square("<script>@", 100, 100)]))
    assert rows("visits.csv", analysis)[0]["camera"] == "'=cam"
    assert b"<script" not in flower_map.document(analysis, b"")


def test_scores_follow_the_paper_s_definitions():
    score = by_frame(detected={1, 2, 3, 7, 8, 9}, on_target={1, 2, 3, 4}, with_bee={7, 8})
    assert (score.recall, score.precision, score.adjusted_precision) == (3 / 4, 3 / 6, 5 / 6)
    found = scan(bee([0], 100) + bee([0], 104) + bee([1], 300) + bee([2])).sightings
    score = by_bee(found, {0: np.array([[101, 100, 20, 20]]), 1: np.array([[50, 50, 20, 20]])})
    assert (score.recall, score.precision) == (1 / 2, 1 / 3)
