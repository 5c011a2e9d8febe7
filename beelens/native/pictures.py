"""Picture files to 8-bit grey or RGB, as displayed."""

import struct
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from beelens.core.errors import InputError
from beelens.core.messages import Message
from beelens.core.ports import MAX_PIXELS

FORMATS = ["JPEG", "PNG", "TIFF", "BMP", "WEBP"]
_STRIP_ROWS = 512
_NEW_SUBFILE_TYPE, _REDUCED_OR_MASK = 254, 0b101

# Pillow's own limit is below an A4 scan at 1200 dpi. `MAX_PIXELS` takes its place.
Image.MAX_IMAGE_PIXELS = None


def _plain(image: Image.Image, mode: str) -> Image.Image:
    """Colour profiles and gamma are ignored, 16 bits keep their high byte, and clear is white."""
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert(mode)
    if not image.has_transparency_data:
        return image.convert(mode)
    colour = image.convert("RGBA")
    paper = Image.new(mode, image.size, "white")
    paper.paste(colour.convert(mode), mask=colour.getchannel("A"))
    return paper


def _pages(image: Image.Image) -> int:
    """A scanner's TIFF may also hold a thumbnail, which is no page."""
    pages = 0
    for frame in range(getattr(image, "n_frames", 1)):
        image.seek(frame)
        pages += not image.getexif().get(_NEW_SUBFILE_TYPE, 0) & _REDUCED_OR_MASK
    image.seek(0)
    return pages


def read_header(
    path: Path, limit: int = MAX_PIXELS, advice: str = Message("core.scan-smaller")
) -> Image.Image:
    """The picture, not decoded yet."""
    try:
        with path.open("rb") as file:
            start = file.read(12)
        if not start:
            raise InputError(Message("media.empty"))
        formats = FORMATS
        if start[4:8] == b"ftyp":
            # Imported here, since it would add a tenth of a second to every start.
            from pillow_heif import register_heif_opener  # noqa: PLC0415

            register_heif_opener()
            formats = ["HEIF"]
        image = Image.open(path, formats=formats)
    except UnidentifiedImageError as error:
        raise InputError(Message("core.not-a-picture")) from error
    except (OSError, ValueError) as error:
        raise InputError(
            getattr(error, "strerror", None) or Message("core.damaged-picture", error=str(error))
        ) from error
    if image.width * image.height > limit:
        image.close()
        raise InputError(
            Message(
                "core.too-many-pixels",
                millions=image.width * image.height // 10**6,
                limit=limit // 10**6,
                advice=advice,
            )
        )
    return image


def decode(image: Image.Image, mode: str = "L") -> Image.Image:
    """To "L" or "RGB". Closes `image`."""
    try:
        with image:
            if image.format == "TIFF" and (pages := _pages(image)) > 1:
                raise InputError(Message("core.pages", pages=pages))
            if image.mode in ("I", "F", "LAB"):
                raise InputError(Message("core.pixel-format"))
            # For grey, a JPEG gives its luma plane, without the work and memory of colour.
            image.draft(mode, None)
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode == mode and not image.has_transparency_data:
                return image
            plain = Image.new(mode, image.size)
            for top in range(0, image.height, _STRIP_ROWS):
                strip = image.crop((0, top, image.width, min(top + _STRIP_ROWS, image.height)))
                plain.paste(_plain(strip, mode), (0, top))
            return plain
    except (
        OSError,
        ValueError,
        SyntaxError,
        EOFError,
        RuntimeError,
        TypeError,
        struct.error,
    ) as error:
        raise InputError(Message("core.damaged-picture", error=str(error))) from error
    except MemoryError as error:
        raise InputError(Message("core.no-memory")) from error
