"""A torch network to a simplified opset-17 ONNX graph."""

import io
import warnings

import onnx
import onnxsim
import torch
from torch import nn

from training.task import Interface

OPSET = 17


def to_onnx(network: nn.Module, interface: Interface) -> bytes:
    free = {"image": {2: "height", 3: "width"}} | {name: {0: "count"} for name in interface.outputs}
    traced = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The newer exporter starts at opset 18.
        torch.onnx.export(
            network.eval(),
            (torch.rand(interface.input_shape),),
            traced,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=list(interface.outputs),
            opset_version=OPSET,
            dynamic_axes=free if interface.any_size else None,
            dynamo=False,
        )
    graph, same = onnxsim.simplify(onnx.load_from_string(traced.getvalue()))
    if not same:
        raise RuntimeError("simplifying changed the graph's results")
    onnx.checker.check_model(graph, full_check=True)
    return bytes(graph.SerializeToString())
