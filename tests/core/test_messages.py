import copy
import json
import pickle

import pytest

from beelens.core.errors import InputError
from beelens.core.messages import Message, recognised, restored, stored


def overlap(count):
    landmarks = Message("wings.landmarks", count=count, most="3, 4" * (count > 1), last="7")
    return Message("wings.overlap", landmarks=landmarks)


@pytest.mark.parametrize(("count", "words"), [(1, "landmark 7"), (3, "landmarks 3, 4 and 7")])
def test_a_message_is_stored_without_its_words(count, words):
    text = json.dumps(stored(InputError(overlap(count)).message))
    assert "overlaps" not in text
    assert restored(json.loads(text)) == f"Another wing overlaps {words}."
    assert stored(recognised(str(overlap(count)), "wings"))["values"]["landmarks"]["code"] == (
        "wings.landmarks"
    )


def test_copies_keep_the_code():
    for twin in (pickle.loads(pickle.dumps(overlap(3))), copy.deepcopy(overlap(3))):
        assert stored(twin) == stored(overlap(3))


def test_a_users_text_stays_text():
    assert stored(recognised("torn {by me}", "wings")) == restored("torn {by me}") == "torn {by me}"
