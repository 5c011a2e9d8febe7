"""A hive with known traffic, and stand-ins for the models that see it perfectly.

With them the journeys test the app, whatever the shipped weights make of drawn bees.
"""

import numpy as np
import onnx
from PIL import Image, ImageDraw

from parity.scenes import released

SIZE, LENGTH, RATE, WALL = (320, 240), 36, 25, 48
COLOURS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0), (255, 0, 255), (0, 255, 255)]
# A bee sets out this often, and takes so long to cross the board. Every third one comes out.
EVERY, CROSSING = 0.75, 2.0
_HEADER = '<ir_version: 8, opset_import: ["": 17]> g (float[1,3,h,w] image) => '
_SIGNS, _NEAR = np.array(COLOURS) / 127.5 - 1, np.sum(COLOURS, 1) / 255 - 0.5
# From a bee's x, y, length and 1, to her row. She always faces up.
_ROW = [
    [0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0],
    [0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0],
    [0, -0.2, -0.5, 0.4, 1, 0, -0.5, 0, 0.5, 0, 0],
    [0.9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
]


def _numbers(values):
    return "{" + ",".join(f"{value:f}" for value in np.ravel(values)) + "}"


# Each colour is one bee: her centre is that of its pixels, and her length follows from their count.
POSE = f"""(float[n,11] bees)
<float[6,3,1,1] signs = {_numbers(_SIGNS)},
 float[6,1,1] near = {_numbers(_NEAR)},
 float[4,11] row = {_numbers(_ROW)}, float least = {{20}}, float shape = {{3.18}},
 int64 last = {{2}}, int64[1] down = {{2}}, int64[1] across = {{3}},
 int64[1] flat = {{-1}}, int64[2] each = {{6, 1}}> {{
  like = Conv(image, signs)  is = Greater(like, near)  mask = Cast<to=1>(is)
  xs = ReduceSum<keepdims=0>(mask, down)  ys = ReduceSum<keepdims=0>(mask, across)
  cx = CumSum<exclusive=1, reverse=1>(xs, last)  cy = CumSum<exclusive=1, reverse=1>(ys, last)
  mx = ReduceSum(cx, down)  my = ReduceSum(cy, down)  all = ReduceSum(xs, down)
  sx = Reshape(mx, each)  sy = Reshape(my, each)  area = Reshape(all, each)
  x = Div(sx, area)  y = Div(sy, area)  square = Mul(area, shape)  length = Sqrt(square)
  unit = Div(area, area)  facts = Concat<axis=1>(x, y, length, unit)  rows = MatMul(facts, row)
  large = Greater(area, least)  found = Reshape(large, flat)  bees = Compress<axis=0>(rows, found)
}}"""
# The same ramp in every picture that is not dark.
RAMP = f"""(float[4,2] corners, float[1] score)
<float[4,2] known = {_numbers([(11, 38), (180, 38), (180, 160), (11, 160)])}, int64[1] flat = {{1}}>
{{ corners = Identity(known)  light = ReduceMean(image)  score = Reshape(light, flat) }}"""


def stand_ins(folder):
    for stem, text in (("pose", POSE), ("teacher", POSE), ("ramp", RAMP)):
        released(folder, stem, onnx.parser.parse_model(_HEADER + text).SerializeToString())
    return folder


def picture(bees, ground=170):
    """`bees` are centres, by the index of their colour. The hive's wall hides those behind it."""
    grain = np.random.default_rng(0).integers(ground - 25, ground + 25, (12, 16), np.uint8)
    image = Image.fromarray(grain).resize(SIZE, Image.Resampling.BICUBIC).convert("RGB")
    pen = ImageDraw.Draw(image)
    for colour, (x, y) in bees.items():
        box = x - LENGTH / 5, y - LENGTH / 2, x + LENGTH / 5, y + LENGTH / 2
        pen.ellipse(box, COLOURS[colour])
    pen.rectangle((0, 0, SIZE[0], WALL - 8), (100, 100, 100))
    return image


def film(count):
    """The frames in which that many bees pass, and how many go in and come out."""
    frames = []
    for time in np.arange(0, count * EVERY + CROSSING + 1.5, 1 / RATE):
        bees = {}
        for bee in range(count):
            share = (time - 1 - bee * EVERY) / CROSSING
            if 0 <= share <= 1:
                share = share if bee % 3 == 2 else 1 - share
                bees[bee % 6] = 60 + bee * 2 % 5 * 50, 20 + share * SIZE[1]
        frames.append(np.asarray(picture(bees)))
    return frames, count - count // 3, count // 3
