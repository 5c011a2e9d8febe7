"""Every message in the source has its wording, with the values that the wording takes."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import beelens
from beelens.core.messages import PACKAGES, catalogue

ROOT = Path(beelens.__file__).parent
SOURCES = {path: path.read_text("utf-8") for path in ROOT.rglob("*.py")}
WORDINGS = {code: forms for package in PACKAGES for code, forms in catalogue(package).items()}


def calls(name):
    for path, text in SOURCES.items():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name:
                yield f"{path.relative_to(ROOT)}:{node.lineno}", node


def test_each_message_has_a_wording_and_its_values():
    for place, call in calls("Message"):
        given = {keyword.arg for keyword in call.keywords}
        if isinstance(call.args[0], ast.Constant):
            forms = WORDINGS[call.args[0].value]
            needed = {name for form in forms for _, name, *_ in Formatter().parse(form) if name}
            assert None in given or needed <= given, place


def test_no_error_is_worded_in_place():
    worded = ast.Constant | ast.JoinedStr
    assert [place for place, call in calls("InputError") if isinstance(call.args[0], worded)] == []


@pytest.mark.parametrize("package", PACKAGES)
def test_no_code_has_two_entries(package):
    text = (ROOT / package / "locale/en.po").read_text("utf-8")
    assert re.findall(r'^msgid "(.+)"', text, re.MULTILINE) == list(catalogue(package))
