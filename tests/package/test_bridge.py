"""One annotation says both what Python is handed and what TypeScript may send."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pytest

from beelens.browser.bridge import Report
from beelens.browser.host import BrowserHost
from beelens.browser.records import plain, typed
from beelens.core.geometry import Floats
from beelens.core.messages import Message, catalogue, stored
from beelens.native import site
from web.build import WEB
from web.calls import signature, typescript


@dataclass(frozen=True)
class Spot:
    at: tuple[int, int]
    size: float = math.nan


@pytest.mark.parametrize(
    ("hint", "value", "written"),
    [
        (Spot, Spot((1, 2)), "{ at: [number, number]; size: number | null }"),
        (dict[str, tuple[int, ...]], {"a": (1, 2)}, "Record<string, (number)[]>"),
        (Sequence[tuple[str, int] | None], [("a", 1), None], "([string, number] | null)[]"),
        (Literal["in", "out"], "in", '"in" | "out"'),
    ],
)
def test_a_value_comes_back_as_it_was(hint, value, written):
    assert repr(typed(hint, json.loads(json.dumps(plain(value))))) == repr(value)
    assert typescript(hint) == written


def test_arrays_and_stored_messages_arrive_as_such():
    np.testing.assert_array_equal(
        typed(Floats | None, [1, None]), np.array([1, np.nan]), strict=True
    )
    assert typed(str, stored(Message("core.too-large", megabytes=5))).values == {"megabytes": 5}


def test_a_job_s_signature():
    async def job(host: BrowserHost, report: Report[int], path: str, at: float = 0) -> bool: ...

    expected = "{ given: { path: string; at?: number }; result: boolean; reported: number }"
    assert signature(job) == expected


def test_the_decoders_refuse_with_codes_of_the_catalogue():
    source = "".join(path.read_text("utf-8") for path in (WEB / "src/runtime").rglob("*.ts"))
    codes = re.findall(r'"((core|media)\.[\w-]+)"', source)
    assert len(codes) > 10
    assert [code for code, package in codes if code not in catalogue(package)] == []


def test_the_site_has_no_probe():
    assert [name for name in site.contents() if "probe" in name] == []
