"""One picture, saved in the many ways that scanners, phones and editors save it."""

import io
import struct
import zlib
from collections.abc import Callable
from functools import partial

import numpy as np
import tifffile
from PIL import Image, ImageCms, ImageOps
from PIL.PngImagePlugin import PngInfo
from pillow_heif import register_heif_opener

from beelens.wings.formats import dw_png
from parity.compare import encoded

Saver = Callable[[Image.Image], bytes]
_TURNS = Image.Transpose
# What a camera stores, for each EXIF orientation to undo.
_STORED = {
    **{2: _TURNS.FLIP_LEFT_RIGHT, 3: _TURNS.ROTATE_180, 4: _TURNS.FLIP_TOP_BOTTOM},
    **{5: _TURNS.TRANSPOSE, 6: _TURNS.ROTATE_90, 7: _TURNS.TRANSVERSE, 8: _TURNS.ROTATE_270},
}

register_heif_opener()


def _oriented(kind: str, orientation: int, picture: Image.Image) -> bytes:
    exif = Image.Exif()
    exif[0x112] = orientation
    stored = picture.transpose(_STORED[orientation]) if orientation > 1 else picture
    return encoded(stored, kind, exif=exif.tobytes(), **({} if kind == "TIFF" else {"quality": 92}))


def _deep(picture: Image.Image, mode: str) -> np.ndarray:
    """16 bits, with a low byte that differs from the high one."""
    return np.asarray(picture.convert(mode)).astype(np.uint16) * 256 + 77


def _tiff(pixels: np.ndarray, **options: object) -> bytes:
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)  # type: ignore[arg-type]
    return file.getvalue()


def _raw_png(pixels: np.ndarray, interlaced: bool) -> bytes:
    """RGB in the ways that Pillow does not write: 16-bit, interlaced, with the average filter."""
    passes = [
        (0, 0, 8, 8),
        (4, 0, 8, 8),
        (0, 4, 4, 8),
        (2, 0, 4, 4),
        (0, 2, 2, 4),
        (1, 0, 2, 2),
        (0, 1, 1, 2),
    ]
    size, data = pixels.itemsize, b""
    for x, y, dx, dy in passes if interlaced else [(0, 0, 1, 1)]:
        part = pixels[y::dy, x::dx].astype(f">u{size}")
        rows = np.pad(part.view(np.uint8).reshape(len(part), -1), ((1, 0), (3 * size, 0))).astype(
            int
        )
        filtered = rows[1:, 3 * size :] - (rows[1:, : -3 * size] + rows[:-1, 3 * size :]) // 2
        data += np.pad(filtered, ((0, 0), (1, 0)), constant_values=3).astype(np.uint8).tobytes()
    header = struct.pack(">IIBBBBB", *pixels.shape[1::-1], 8 * size, 2, 0, 0, interlaced)
    chunks = ((b"IHDR", header), (b"IDAT", zlib.compress(data)), (b"IEND", b""))
    return dw_png.SIGNATURE + b"".join(dw_png.chunk(*chunk) for chunk in chunks)


def _without_tables(picture: Image.Image) -> bytes:
    """As a USB microscope saves a frame: decoders are to use the standard's Huffman tables."""
    data = encoded(picture, "JPEG", quality=90)
    return data[: data.index(b"\xff\xc4")] + data[data.index(b"\xff\xda") :]


def _with_gamma(picture: Image.Image) -> bytes:
    info = PngInfo()
    info.add(b"gAMA", struct.pack(">I", 100000))
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return encoded(picture, pnginfo=info, icc_profile=profile)


def _ink_on_clear(picture: Image.Image, mode: str) -> Image.Image:
    ink = Image.new(mode, picture.size)
    ink.putalpha(ImageOps.invert(picture.convert("L")))
    return ink


def _saved(kind: str, mode: str = "RGB", **options: object) -> Saver:
    return lambda picture: encoded(picture.convert(mode), kind, **options)


def _palette(
    picture: Image.Image, kind: str = "PNG", colours: int = 256, **options: object
) -> bytes:
    return encoded(picture.quantize(colours), kind, **options)


# By file name. The two hosts get the very same grey from these.
EXACT: dict[str, Saver] = {
    "grey.png": _saved("PNG", "L", compress_level=6),
    "colour.png": _saved("PNG", compress_level=6),
    "gamma-and-profile.png": _with_gamma,
    "palette.png": _palette,
    "palette-4-bit.png": partial(_palette, colours=16, bits=4),
    "palette-clear.png": partial(_palette, transparency=0),
    "clear.png": lambda picture: encoded(_ink_on_clear(picture, "RGBA")),
    "clear-grey.png": lambda picture: encoded(_ink_on_clear(picture, "LA")),
    "clear-colour-key.png": lambda picture: encoded(picture, transparency=picture.getpixel((0, 0))),
    "16-bit-grey.png": lambda picture: encoded(Image.fromarray(_deep(picture, "L"))),
    "16-bit-colour.png": lambda picture: _raw_png(_deep(picture, "RGB"), interlaced=False),
    "interlaced.png": lambda picture: _raw_png(np.asarray(picture), interlaced=True),
    "turned.png": partial(_oriented, "PNG", 6),
    "grey.jpg": _saved("JPEG", "L", quality=90),
    "full-chroma.jpg": _saved("JPEG", quality=95, subsampling=0, optimize=True),
    "half-chroma.jpg": _saved("JPEG", quality=90, subsampling=1),
    "progressive.jpg": _saved("JPEG", quality=90, progressive=True),
    "restarts.jpg": _saved("JPEG", quality=90, restart_marker_blocks=7),
    "progressive-restarts.jpg": _saved(
        "JPEG", quality=90, progressive=True, restart_marker_blocks=5
    ),
    "png-named-as.jpg": _saved("PNG"),
    **{f"orientation-{n}.jpg": partial(_oriented, "JPEG", n) for n in range(1, 9)},
    "raw.tif": _saved("TIFF"),
    "lzw.tif": _saved("TIFF", compression="tiff_lzw"),
    "lzw-differences.tif": _saved("TIFF", compression="tiff_lzw", tiffinfo={317: 2}),
    "packbits.tif": _saved("TIFF", "L", compression="packbits"),
    "palette.tif": partial(_palette, kind="TIFF"),
    "clear.tif": lambda picture: encoded(_ink_on_clear(picture, "RGBA"), "TIFF"),
    "turned.tif": partial(_oriented, "TIFF", 8),
    "16-bit-grey.tif": lambda picture: _tiff(_deep(picture, "L")),
    "16-bit-colour.tif": lambda picture: _tiff(_deep(picture, "RGB")),
    "16-bit-big-endian.tif": lambda p: _tiff(
        _deep(p, "L"), byteorder=">", compression="zlib", predictor=True
    ),
    "white-is-zero.tif": lambda p: _tiff(~np.asarray(p.convert("L")), photometric="miniswhite"),
    "tiles.tif": lambda picture: _tiff(np.asarray(picture), tile=(64, 128), compression="zlib"),
    "planes.tif": lambda p: _tiff(
        np.moveaxis(np.asarray(p), 2, 0), photometric="rgb", planarconfig="separate"
    ),
    "big.tif": lambda picture: _tiff(np.asarray(picture), bigtiff=True),
    "colour.bmp": _saved("BMP"),
    "lossless.webp": _saved("WEBP", lossless=True),
}
# These go through different decoders.
LOSSY: dict[str, Saver] = {
    "iphone.heic": _saved("HEIF", quality=90),
    "turned.heic": partial(_oriented, "HEIF", 6),
    "lossy.webp": _saved("WEBP", quality=90),
    "no-tables.jpg": _without_tables,
    "rgb.jpg": _saved("JPEG", quality=90, keep_rgb=True),
    "cmyk.jpg": _saved("JPEG", "CMYK", quality=90),
    "jpeg.tif": _saved("TIFF", "YCbCr", compression="jpeg", quality=90),
}


def _halved(saver: Saver) -> Saver:
    return lambda picture: (data := saver(picture))[: len(data) // 2]


def _huge(picture: Image.Image) -> bytes:
    header = dw_png.chunk(b"IHDR", struct.pack(">IIBBBBB", 60000, 60000, 8, 0, 0, 0, 0))
    return dw_png.SIGNATURE + header + encoded(picture)[33:]


# By file name: how it is made, and what the message must say.
BAD: dict[str, tuple[Saver, str]] = {
    "empty.jpg": (lambda _: b"", "empty"),
    "letter.jpg": (lambda _: b"Dear beekeeper, " * 20, "not a JPEG"),
    **{
        f"half-{name}": (_halved(EXACT[name]), "damaged")
        for name in ("grey.jpg", "progressive.jpg", "colour.png", "raw.tif", "lzw.tif")
    },
    "half-iphone.heic": (_halved(LOSSY["iphone.heic"]), "damaged"),
    "pages.tif": (lambda p: encoded(p, "TIFF", save_all=True, append_images=[p]), "2 pages"),
    "huge.png": (_huge, "3600 million pixels"),
}
