"""A reviewer's edit changes the visit that it names, and no other."""

from contextlib import suppress
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from beelens.core.errors import InputError
from beelens.flowers import edits
from beelens.flowers.analysis import LOOKALIKE, analyse
from beelens.flowers.cameras import Camera
from beelens.flowers.formats import visits_csv
from tests.core.flower_builders import CAMERA, analysed, bee

# Clear and faint bees of two looks, on flowers, between them and beside each other.
stays = st.builds(
    lambda first, count, x, score, look: bee(range(first, first + count), x, 100, score, look),
    st.integers(0, 85),
    st.integers(1, 12),
    st.sampled_from([70, 100, 125, 148, 156, 200, 260]),
    st.sampled_from([0.15, 0.3, 0.6, 0.95, 0.95]),
    st.integers(0, 1),
)
scenes = st.builds(
    lambda groups, camera: analysed({one for group in groups for one in group}, camera),
    st.lists(stays, min_size=3, max_size=14),
    st.sampled_from([CAMERA, Camera("cam")]),
)
EDITS = {
    "confirm": lambda a, v, frame: edits.decide(a, [v], "confirmed"),
    "fly-by": lambda a, v, frame: edits.decide(a, [v], "no visit"),
    "not a bee": lambda a, v, frame: edits.decide(a, [v], "not a bee"),
    "species": lambda a, v, frame: edits.name_species(a, v, "Bombus"),
    "split": edits.split,
    "merge": lambda a, v, frame: edits.merge(a, v),
    "arrives": lambda a, v, frame: edits.set_ends(a, v, frame, v.last),
    "leaves": lambda a, v, frame: edits.set_ends(a, v, v.first, frame),
    "add": lambda a, v, frame: edits.add(a, frame, 110, 100),
}
steps = st.tuples(st.sampled_from(sorted(EDITS)), st.integers(0, 99), st.integers(0, 99))


def unjudged(visit):
    return replace(visit, status="", doubt=0, reason="")


def unflagged(visit):
    """To reject a visit as no bee is also to ask about those that look like it."""
    return unjudged(visit) if visit.status in ("found", "unsure") else visit


@settings(max_examples=100, deadline=None)
@given(scenes, st.lists(steps, min_size=1, max_size=5))
def test_an_edit_changes_nothing_else(before, steps):
    for action, which, frame in steps:
        if not before.listed:
            return
        named = [before.listed[which % len(before.listed)]]
        with suppress(InputError):
            review = EDITS[action](before, named[0], frame)
            after = analyse(before.scan, before.camera, review)
            fresh = [visit for visit in review.decided if visit not in before.review.decided]
            keys, seen = {v.key for v in named + fresh}, {i for v in fresh for i in v.seen}
            if action == "add":
                keys = {visit.key for visit in fresh}
            if action == "merge":
                later = before.visits[before.visits.index(named[0]) + 1 :]
                alive = (v for v in later if v.status not in ("not a bee", "no visit"))
                keys.add(next(v.key for v in alive if v.flower == named[0].flower))
            old, new = (
                [v for v in side.listed if v.key not in keys and seen.isdisjoint(v.seen)]
                for side in (before, after)
            )
            if any(LOOKALIKE in visit.reason for visit in old + new):
                old, new = list(map(unflagged, old)), list(map(unflagged, new))
            assert sorted(new, key=repr) == sorted(old, key=repr)
            before = after


@settings(max_examples=40, deadline=None)
@given(scenes)
def test_confirming_every_visit_changes_only_their_status(before):
    after = analyse(before.scan, before.camera, edits.decide(before, before.visits, "confirmed"))
    assert list(map(unjudged, after.listed)) == list(map(unjudged, before.listed))
    for name in "bees.csv", "hours.csv", "unobserved.csv":
        assert visits_csv.write(name, [after]) == visits_csv.write(name, [before])
