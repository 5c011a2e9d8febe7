"""A torch network to a simplified opset-17 ONNX graph."""

import io
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxsim
import torch
from onnx import numpy_helper
from onnxruntime.quantization import quantize_dynamic
from torch import nn

from training.task import Interface

OPSET = 17


def _quantised(graph: onnx.ModelProto) -> onnx.ModelProto:
    """With 7 bits, since processors without VNNI overflow on 8 and would give other results."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.onnx")
        quantize_dynamic(graph, path, ["MatMul"], per_channel=True, reduce_range=True)
        graph = onnx.load(path)
    # The other weights keep float16's digits, so that they deflate to half.
    for weights in graph.graph.initializer:
        values = numpy_helper.to_array(weights)
        if values.dtype == np.float32 and values.ndim > 2:
            weights.CopyFrom(
                numpy_helper.from_array(values.astype("f2").astype("f4"), weights.name)
            )
    return graph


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
    if interface.int8:
        graph = _quantised(graph)
    onnx.checker.check_model(graph, full_check=True)
    return bytes(graph.SerializeToString())
