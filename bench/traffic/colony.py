"""An invented colony's comings and goings, seen from above. Distances are in bee lengths.

Foragers walk out and take off, or fly in, land and walk in. Guards stand and wander. Some bees look
out of the entrance and turn back, and some fly past: those are no traffic.
"""

import cmath
from dataclasses import dataclass

import numpy as np

from beelens.entrance.chunk import Points
from beelens.entrance.zones import Event

RATE = 60
WIDTH, HEIGHT = 16, 11
# The hive's wall covers the picture above `WALL`. The ramp runs from it to `FRONT`.
WALL, FRONT, RAMP, DOOR = 1.5, 8.5, (1.0, 15.0), (3.0, 13.0)
# A bee is 13 mm long. She walks at 3 to 7 cm/s, and flies at 0.3 to 0.8 m/s this near the hive.
WALKING, FLYING = (2.3, 5.4), (23, 62)
# Taking off or braking, at 1.3 to 3.3 m/s².
THRUST = (100, 250)
# Nobody sets out in the last seconds, so that no passage is cut short.
CALM = 9


@dataclass
class Bee:
    role: str
    place: complex
    angle: float
    goal: complex
    pace: float
    thrust: float
    top: float
    number: int
    flying: bool = False
    speed: float = 0
    pause: float = 0


@dataclass(frozen=True, slots=True)
class Pose:
    number: int
    place: complex
    angle: float
    velocity: complex
    flying: bool


class Colony:
    def __init__(self, seed: int, seconds: float, each_way: float, guards: int) -> None:
        """`each_way` is foragers a second."""
        self._random = random = np.random.default_rng(seed)
        self.steps = round(seconds * RATE)
        self.bees: list[Bee] = []
        self.frames: list[list[Pose]] = [[] for _ in range(self.steps)]
        self.events: list[Event] = []
        active = [self._new("guard") for _ in range(guards)]
        shares = {"out": 1, "in": 1, "dither": 0.15, "past": 0.15}
        for step in range(self.steps):
            if RATE / 2 < step < self.steps - CALM * RATE:
                due = (role for role, s in shares.items() if random.random() < s * each_way / RATE)
                active += [self._new(role) for role in due]
            walkers = np.array([bee.place for bee in active if not bee.flying], complex)
            active = [bee for bee in active if self._move(bee, step, walkers)]

    def _spot(self, across: tuple[float, float], down: tuple[float, float]) -> complex:
        return complex(self._random.uniform(*across), self._random.uniform(*down))

    def _new(self, role: str) -> Bee:
        random, door = self._random, self._spot(DOOR, (WALL - 0.7, WALL - 0.7))
        ramp = door + self._spot((-1.5, 1.5), (1.7, 6))
        if role == "guard":
            place = goal = self._spot((1.5, 14.5), (WALL + 0.7, FRONT - 0.5))
        elif role == "past":
            goal = self._spot((2, 14), (1, 10))
            place = goal + cmath.rect(19, random.uniform(-0.5, 0.5) + np.pi * random.integers(2))
        elif role == "in":
            place, goal = ramp + cmath.rect(16, random.uniform(0.5, 2.64)), ramp
        else:
            place, goal = door, ramp if role == "out" else door + self._spot((0, 0), (0.8, 1.4))
        angle = cmath.phase(goal - place) if goal != place else random.uniform(0, 2 * np.pi)
        pace, thrust, top = (random.uniform(*span) for span in (WALKING, THRUST, FLYING))
        bee = Bee(role, place, angle, goal, pace, thrust, top, len(self.bees))
        bee.flying = role in ("in", "past")
        bee.speed = bee.top * bee.flying
        self.bees.append(bee)
        return bee

    def _arrive(self, bee: Bee) -> None:
        random = self._random
        if bee.role == "guard":
            bee.pause = random.exponential(5)
            goal = bee.place + self._spot((-2.5, 2.5), (-2, 2))
            bee.goal = complex(np.clip(goal.real, 1.5, 14.5), np.clip(goal.imag, WALL + 0.7, 8))
        elif bee.role in ("out", "past"):
            way = bee.angle if bee.flying else random.uniform(0.5, 2.64)
            bee.goal, bee.flying = bee.place + cmath.rect(100, way), True
        else:
            bee.pause = random.exponential(0.4 if bee.role == "dither" else 0.1)
            across = np.clip(bee.place.real + random.normal(0, 0.4), *DOOR)
            bee.goal, bee.flying = complex(across, -3), False

    def _move(self, bee: Bee, step: int, walkers: Points) -> bool:
        """Whether she is still about."""
        random, ahead, push = self._random, bee.goal - bee.place, 0j
        if not bee.pause and abs(ahead) < 0.25 + bee.speed / RATE:
            self._arrive(bee)
        if bee.flying:
            braking = (2 * bee.thrust * abs(ahead)) ** 0.5 if bee.role == "in" else bee.top
            bee.speed = min(bee.speed + bee.thrust / RATE, bee.top, braking)
        else:
            if not bee.pause and bee.place.imag > WALL and random.random() < 0.3 / RATE:
                bee.pause = random.exponential(0.4)
            bee.pause = max(0, bee.pause - 1 / RATE)
            bee.speed = 0 if bee.pause else bee.pace * (0.5 if bee.role == "guard" else 1)
            # Bees shoulder each other aside, and still partly climb over each other.
            apart = bee.place - walkers
            close = apart[(abs(apart) < 0.55) & (apart != 0)]
            push = complex((close / abs(close) * (0.55 - abs(close))).sum()) * 8
        if bee.speed:
            turn = cmath.phase(ahead / cmath.rect(1, bee.angle))
            bee.angle += float(np.clip(turn * 12, -9, 9)) / RATE + random.normal(0, 0.07)
        velocity, was = cmath.rect(bee.speed, bee.angle) + push, bee.place.imag
        bee.place += velocity / RATE
        if bee.role == "guard":
            bee.place = complex(bee.place.real, max(bee.place.imag, WALL + 0.3))
        if -0.5 < bee.place.real < WIDTH + 0.5 and -0.5 < bee.place.imag < HEIGHT + 0.5:
            self.frames[step].append(Pose(bee.number, bee.place, bee.angle, velocity, bee.flying))
        crossed = (was - WALL) * (bee.place.imag - WALL) < 0 and not bee.flying
        if crossed and bee.role in ("in", "out"):
            self.events = [event for event in self.events if event.track != bee.number]
            self.events.append(Event(step / RATE, bee.number, bee.role))
        inside = not bee.flying and bee.goal.imag < 0 and bee.place.imag < WALL - 0.7
        return not inside and abs(bee.place - complex(WIDTH, HEIGHT) / 2) < 30
