"""A typical worker forewing in the wing frame: tip left, leading edge up, y down, in lab px.

Arrays count landmarks from 0. Everything a user reads counts them from 1.
"""

import numpy as np

from beelens.core.geometry import Floats, distances

LANDMARKS = 19
# Lab px are defined by this distance from landmark 5 to 19. One is about 10.6 µm, or 2400 dpi.
LAB_SPAN = 239.0
LAB_DPI = 2400

# fmt: off
# The rounded mean of 26 wings of Oleksa's collection.
TEMPLATE: Floats = np.array([
    (213, 144), (234, 145), (281, 62), (282, 116), (292, 199), (353, 56), (408, 24), (392, 45),
    (433, 77), (404, 100), (446, 131), (452, 173), (468, 204), (480, 31), (517, 65), (596, 104),
    (633, 108), (642, 136), (88, 74),
], dtype=float)
OUTLINE: Floats = np.array([
    (880, 50), (790, 45), (690, 39), (540, 29), (415, 16), (310, 12), (200, 18), (115, 44),
    (58, 78), (20, 118), (16, 152), (45, 195), (92, 233), (190, 279), (283, 305), (330, 299),
    (381, 267), (445, 226), (458, 221), (635, 179), (750, 142), (878, 94), (898, 80),
], dtype=float)
# fmt: on
# The middle of the landmarks: it stays on the wing when the base is cut off.
CENTRE: Floats = np.array([370.0, 125.0])
LENGTH = 880.0
# The width and height of a picture that holds the whole wing.
FRAME = (928, 352)
# Pairs of landmarks that a vein joins.
VEINS = (
    *((1, 2), (1, 3), (2, 4), (2, 5), (3, 6), (3, 19), (4, 6), (4, 10), (5, 12), (6, 8), (7, 8)),
    *((7, 14), (8, 9), (9, 10), (9, 15), (10, 11), (11, 12), (11, 16), (12, 13), (13, 18)),
    *((14, 15), (15, 16), (16, 17), (17, 18)),
)


def lab_px(landmarks: Floats) -> float:
    """How many lab px one pixel is, for landmarks [19, 2] in pixels."""
    return LAB_SPAN / float(distances(landmarks[4], landmarks[18]))
