"""Every network that can be trained and exported, by name."""

from training.entrance.pose_task import PoseTask, WidePoseTask
from training.entrance.ramp_task import RampTask
from training.flowers.task import VisitorTask
from training.task import Task
from training.wings.finder_task import FinderTask
from training.wings.landmark_tasks import OurTask, PeerTask

TASKS: dict[str, type[Task]] = {
    "bee-pose": PoseTask,
    "bee-pose-wide": WidePoseTask,
    "entrance-ramp": RampTask,
    "wing-landmarks": OurTask,
    "wing-landmarks-b0": PeerTask,
    "wing-finder": FinderTask,
    "flower-visitors": VisitorTask,
}
