import numpy as np
import pytest

from beelens.core.errors import InputError
from beelens.entrance.formats import cvat

HEAD, TAIL = ("head", "10.5,20.5"), ("stinger", "50.5,20.5")
BOX = '<box label="bee" xtl="{0}" ytl="10" xbr="{0}60" ybr="30"/>'


def read(points, more="", label="bee"):
    parts = "".join(f'<points label="{name}" points="{at}"/>' for name, at in points)
    skeleton = f'<skeleton label="{label}">{parts}</skeleton>'
    text = f'<annotations><image name="a.jpg">{more}{skeleton}</image></annotations>'
    return cvat.read(text.encode())["a.jpg"]


@pytest.mark.parametrize(
    ("points", "more", "count"),
    [
        pytest.param([HEAD, TAIL], "", 1, id="alone"),
        pytest.param([TAIL, HEAD], "", 1, id="stinger first"),
        pytest.param([HEAD, TAIL], BOX.format(0), 1, id="in its box"),
        pytest.param([HEAD, TAIL], BOX.format(200), 2, id="beside another's box"),
    ],
)
def test_a_skeleton_is_a_bee(points, more, count):
    bees = read(points, more)
    assert len(bees) == count
    assert np.array([bees.head[-1], bees.stinger[-1]]).tolist() == [[10, 20], [50, 20]]
    assert (bees.box[:, 2:] > 0).all()


def test_its_label_gives_its_kind():
    assert read([HEAD, TAIL], label="Drone").drone.tolist() == [1]


def test_another_animals_skeleton_is_refused():
    with pytest.raises(InputError, match="two points"):
        read([HEAD, TAIL, ("wing", "1,1")])
