"""Pretrained models, from the Hugging Face hub or a folder."""

from typing import Any

import torch

from beelens.core.errors import InputError
from beelens.core.messages import Message

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def load(model: Any, processor: Any, name: str) -> tuple[Any, Any]:
    """Takes the two classes, and gives one of each."""
    try:
        return model.from_pretrained(name).to(DEVICE).eval(), processor.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise InputError(Message("flowers.cannot-load", name=name)) from error
