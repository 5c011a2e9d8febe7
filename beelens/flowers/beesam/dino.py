"""Grounding DINO: boxes for a few words."""

import numpy as np
import torch
from PIL import Image
from transformers import GroundingDinoForObjectDetection, GroundingDinoProcessor

from beelens.flowers.beesam.loading import DEVICE, load
from beelens.flowers.sightings import Sightings


class Dino:
    def __init__(self, name: str, prompt: str, threshold: float) -> None:
        self._model, self._processor = load(
            GroundingDinoForObjectDetection, GroundingDinoProcessor, name
        )
        # It takes a phrase to end at a full stop.
        self._text, self._threshold = f"{prompt}.", threshold

    def find(self, index: int, picture: Image.Image) -> Sightings:
        inputs = self._processor(images=picture, text=self._text, return_tensors="pt").to(DEVICE)
        with torch.inference_mode():
            outputs = self._model(**inputs)
        (found,) = self._processor.post_process_grounded_object_detection(
            outputs, inputs.input_ids, self._threshold, target_sizes=[picture.size[::-1]]
        )
        low, high = np.hsplit(found["boxes"].cpu().numpy().astype(float), 2)
        # The visit logic takes a half as its threshold, so the method's own is moved there.
        over = (found["scores"].cpu().numpy() - self._threshold) / (1 - self._threshold)
        boxes = np.column_stack([0.5 + over / 2, (low + high) / 2, (high - low).clip(1)])
        return Sightings.of(index, boxes).distinct()
