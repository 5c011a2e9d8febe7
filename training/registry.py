"""Every network that can be trained and exported, by name."""

from training.flowers.task import VisitorTask
from training.task import Task
from training.wings.finder_task import FinderTask
from training.wings.landmark_tasks import OurTask, PeerTask

TASKS: dict[str, type[Task]] = {
    "wing-landmarks": OurTask,
    "wing-landmarks-b0": PeerTask,
    "wing-finder": FinderTask,
    "flower-visitors": VisitorTask,
}
