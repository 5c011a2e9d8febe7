"""Messages: a code with values, worded from a gettext catalogue.

The code `wings.overlap` is the `msgid` of an entry in `beelens/wings/locale/en.po`, whose `{name}`s
are filled in from the values. An entry with plural forms chooses by the value `count`.
"""

import json
import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Self

PACKAGES = ("core", "media", "wings", "entrance", "flowers")
# Numbers are shown as they are given, so round them first. Text may itself be a message.
Value = str | int | float
_TEXT = r'"(?:[^"\\]|\\.)*"'


@cache
def catalogue(package: str) -> dict[str, list[str]]:
    """By code: the wording, or its singular and plural."""
    text = files("beelens").joinpath(f"{package}/locale/en.po").read_text("utf-8")
    entries: dict[str, list[str]] = {}
    for keyword, lines in re.findall(rf"^(msgid|msgstr)(?:\[\d])? ((?:{_TEXT}\s*)+)", text, re.M):
        joined = "".join(map(json.loads, re.findall(_TEXT, lines)))
        if keyword == "msgid":
            forms = entries[joined] = []
        else:
            forms.append(joined)
    return {code: forms for code, forms in entries.items() if code}


class Message(str):
    """It reads as its English wording, and is stored as its code and values."""

    code: str
    values: dict[str, Value]

    def __new__(cls, code: str, /, **values: Value) -> Self:
        forms = catalogue(code.partition(".")[0])[code]
        message = super().__new__(
            cls, forms[0 if values.get("count") in (1, "1") else -1].format(**values)
        )
        message.code, message.values = code, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Value]]:
        return (self.code,), self.values


def stored(value: Any) -> Any:
    """A message as JSON: `{code, values}`. Anything else, such as a user's text, stays as it is."""
    if not isinstance(value, Message):
        return value
    return {"code": value.code, "values": {k: stored(v) for k, v in value.values.items()}}


def restored(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return Message(value["code"], **{k: restored(v) for k, v in value["values"].items()})


@lru_cache(1024)
def recognised(text: str, package: str) -> str:
    """The message that reads as this text, which a table or an old record holds. Else the text."""
    for code, forms in catalogue(package).items():
        for count, form in enumerate(forms, 1):
            pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(form))
            if not form.startswith("{") and (found := re.fullmatch(pattern, text)):
                values: dict[str, Value] = {"count": count} if len(forms) > 1 else {}
                values |= {k: recognised(v, package) for k, v in found.groupdict().items()}
                if (message := Message(code, **values)) == text:
                    return message
    return text
