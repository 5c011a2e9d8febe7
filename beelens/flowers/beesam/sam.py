"""SAM 2 as a bee detector: it follows four bees that are pasted into a frame before the first."""

from typing import Any

import numpy as np
from PIL import Image, ImageOps
from transformers import Sam2VideoModel, Sam2VideoProcessor

from beelens.core.geometry import Floats, distances
from beelens.flowers.beesam.loading import DEVICE, load
from beelens.flowers.sightings import Sightings

BEES = 4
# SAM 2 looks back 16 frames. It also looks at every prompted frame, which would grow without end.
FRAMES_KEPT, PROMPTS_KEPT = 16, 2


def first_frame(scene: Image.Image, bee: Image.Image) -> tuple[Image.Image, Floats]:
    """The scene with the RGBA bee in each quarter, two of them flipped, and their boxes."""
    frame, corners = scene.copy(), []
    for index, (across, down) in enumerate([(1, 1), (3, 1), (1, 3), (3, 3)]):
        copy = ImageOps.mirror(bee) if index % 2 else bee
        left, top = (
            scene.width * across // 4 - bee.width // 2,
            scene.height * down // 4 - bee.height // 2,
        )
        frame.paste(copy, (left, top), copy)
        corners.append((left, top, left + bee.width, top + bee.height))
    return frame, np.array(corners, float)


def corners_of(sightings: Sightings) -> Floats:
    return np.hstack([sightings.centre - sightings.size / 2, sightings.centre + sightings.size / 2])


class Sam:
    def __init__(self, name: str) -> None:
        self._model, self._processor = load(Sam2VideoModel, Sam2VideoProcessor, name)
        self._restart()

    def _restart(self) -> None:
        self._session = self._processor.init_video_session(inference_device=DEVICE)
        self._step = 0
        # Where each of the four was last seen. NaN while it is out of sight.
        self._places = np.full((BEES, 2), np.nan)

    def _advance(self, picture: Image.Image, prompts: dict[int, Floats]) -> Any:
        session, step = self._session, self._step
        if prompts:
            boxes, size = [[box.tolist() for box in prompts.values()]], picture.size[::-1]
            self._processor.add_inputs_to_inference_session(
                session, step, list(prompts), input_boxes=boxes, original_size=size
            )
        pixels = self._processor(images=picture, device=DEVICE, return_tensors="pt").pixel_values
        output = self._model(session, frame_idx=step, frame=pixels[0])
        session.processed_frames.clear()
        for kept in session.output_dict_per_obj.values():
            kept["non_cond_frame_outputs"].pop(step - FRAMES_KEPT, None)
            for old in sorted(kept["cond_frame_outputs"])[1:-PROMPTS_KEPT]:
                del kept["cond_frame_outputs"][old]
        self._step += 1
        return output

    def _masks(self, output: Any, picture: Image.Image) -> list[Image.Image]:
        logits = output.pred_masks[:, 0].float().cpu().numpy()
        resized = (
            Image.fromarray(one).resize(picture.size, Image.Resampling.BILINEAR) for one in logits
        )
        return [Image.fromarray(np.asarray(one) > 0) for one in resized]

    def cut(self, picture: Image.Image, corners: Floats) -> Image.Image:
        """The bee in that box, as RGBA."""
        self._restart()
        (mask,) = self._masks(self._advance(picture, {0: corners}), picture)
        bee = picture.copy()
        if mask.getbbox():
            bee.putalpha(mask.convert("L"))
        return bee.convert("RGBA").crop(mask.getbbox() or tuple(corners.round().tolist()))

    def start(self, scene: Image.Image, bee: Image.Image) -> None:
        self._restart()
        frame, corners = first_frame(scene, bee)
        self._advance(frame, dict(enumerate(corners)))

    def follow(self, index: int, picture: Image.Image, prompts: Sightings) -> Sightings:
        """Each prompt goes to the bee that was last seen by it, or to one that is out of sight."""
        given: dict[int, Floats] = {}
        for centre, length, box in zip(
            prompts.centre[:BEES], prompts.length, corners_of(prompts), strict=False
        ):
            gaps = np.nan_to_num(distances(self._places, centre) / length, nan=3)
            gaps[list(given)] = np.inf
            given[int(gaps.argmin())] = box
        output, rows = self._advance(picture, given), []
        scores = output.object_score_logits.float().sigmoid().flatten().tolist()
        self._places[:] = np.nan
        for bee, mask in enumerate(self._masks(output, picture)):
            if box := mask.getbbox():
                low, high = np.array(box, float).reshape(2, 2)
                self._places[bee] = (low + high) / 2
                rows.append([max(0.5, scores[bee]), *self._places[bee], *(high - low)])
        return Sightings.of(index, np.array(rows).reshape(-1, 5)).distinct()
