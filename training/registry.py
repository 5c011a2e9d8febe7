"""Every network that can be trained and exported, by name."""

from pathlib import Path

from torch import nn

from training.entrance.kind_task import KindTask
from training.entrance.open_pose_task import OpenBeePoseTask, OpenPoseTask
from training.entrance.pose_task import PoseTask
from training.entrance.ramp_task import RampTask
from training.entrance.teacher_task import TeacherTask
from training.flowers.task import VisitorTask
from training.loop import load_weights, read_run
from training.task import Task
from training.wings.finder_task import FinderTask
from training.wings.landmark_tasks import OurTask, PeerTask

TASKS: dict[str, type[Task]] = {
    "bee-pose": PoseTask,
    "bee-teacher": TeacherTask,
    "bee-kinds": KindTask,
    "openbeepose": OpenBeePoseTask,
    "openpose": OpenPoseTask,
    "entrance-ramp": RampTask,
    "wing-landmarks": OurTask,
    "wing-landmarks-b0": PeerTask,
    "wing-finder": FinderTask,
    "flower-visitors": VisitorTask,
}


def load_network(folder: Path) -> nn.Module:
    """From a run or a release."""
    return load_weights(TASKS[read_run(folder).network].network(), folder).eval()
