"""A recording's result in plain sentences. They say what was seen, and not what it means."""

from collections import Counter

from beelens.entrance import minutes
from beelens.entrance.tally import Traffic

WHAT_TO_CHANGE = {
    minutes.UNOBSERVED: "there were no pictures. Keep the app in front and the screen on",
    minutes.SLOW: f"there were fewer than {minutes.MIN_FPS} frames a second. Film at 30 or more; "
    "on a slow phone, record a video and count it afterwards",
    minutes.SMALL: f"the bees were under {minutes.MIN_LENGTH} pixels long. Move the camera closer, "
    "or film at a higher resolution",
    minutes.NO_ENTRANCE: "neither a ramp nor the bees' tracks show where the entrance is. Mark it",
}


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def clock(seconds: float) -> str:
    hours, rest = divmod(int(seconds), 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def answer(traffic: Traffic) -> str:
    if traffic.entered is None:
        return "The traffic could not be counted."
    seconds = round(sum(minute.seconds for minute in traffic.minutes if not minute.gap))
    span = counted(seconds, "second") if seconds < 120 else counted(round(seconds / 60), "minute")
    text = f"In {span}, {counted(traffic.entered, 'bee')} went in and {traffic.left} came out."
    if pollen := traffic.total("pollen"):
        text += f" {pollen} brought pollen."
    if drones := traffic.total("drones"):
        text += f" Drones passed {counted(drones, 'time')}."
    return text


def advice(traffic: Traffic) -> list[str]:
    gaps = Counter(minute.gap for minute in traffic.minutes if minute.gap)
    notes = [
        f"No count for {counted(number, 'minute')}: {WHAT_TO_CHANGE[gap]}."
        for gap, number in gaps.items()
    ]
    if surges := [minute for minute in traffic.minutes if minute.surge]:
        notes.append(
            f"In {counted(len(surges), 'minute')}, first at {clock(surges[0].start)}, the traffic "
            f"{surges[0].surge} was more than twice that of earlier days at this time."
        )
    return notes
