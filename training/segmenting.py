"""Masks of boxed insects, from SAM 2."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from PIL import Image
from tqdm import tqdm

from beelens.core.geometry import Floats
from training.layers import fast_precision
from training.raster import Raster

SAM = "facebook/sam2.1-hiera-tiny"
# Sixteen insects share one pass. A tile's mask has 64 px.
TILE, ACROSS = 256, 4
# SAM's own estimate of its mask.
LEAST_QUALITY = 0.6


def masks(boxed: Sequence[tuple[Image.Image, Floats]], side: int) -> Iterator[Raster | None]:
    """For each tile and its box's corners [4], logits [side, side], or None where SAM doubts."""
    if not boxed:
        return
    # Imported here, since it takes seconds, and is an optional extra.
    from transformers import Sam2Model, Sam2Processor  # noqa: PLC0415

    model, processor = Sam2Model.from_pretrained(SAM), Sam2Processor.from_pretrained(SAM)
    for start in tqdm(range(0, len(boxed), ACROSS**2), "cutting out"):
        group = boxed[start : start + ACROSS**2]
        corners = [(i % ACROSS * TILE, i // ACROSS * TILE) for i in range(len(group))]
        sheet = Image.new("RGB", (ACROSS * TILE, ACROSS * TILE))
        for (tile, _), corner in zip(group, corners, strict=True):
            sheet.paste(tile, corner)
        boxes = [(box + c * 2).tolist() for (_, box), c in zip(group, corners, strict=True)]
        with torch.no_grad(), fast_precision("cpu"):
            inputs = processor(images=sheet, input_boxes=[boxes], return_tensors="pt")
            result = model(**inputs, multimask_output=False)
        logits, qualities = result.pred_masks[0, :, 0].float(), result.iou_scores[0, :, 0].tolist()
        for (x, y), mask, quality in zip(corners, logits.numpy(), qualities, strict=True):
            own = Image.fromarray(mask[y // 4 : (y + TILE) // 4, x // 4 : (x + TILE) // 4])
            yield np.asarray(own.resize((side, side))) if quality > LEAST_QUALITY else None
