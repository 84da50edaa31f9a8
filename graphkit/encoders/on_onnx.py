"""An encoder in whole numbers on ONNX Runtime, for a processor. `on_torch` is the same for a GPU."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from graphkit.encoders.weights import EPSILON, HEADS, Weights

STEPS = 63  # on each side of zero. With 127, sums overflow on x86 processors that lack VNNI
MICROSOFT = "com.microsoft"  # the domain of the fused operators


def write_graph(weights: Weights, layers: tuple[int, ...], path: Path) -> None:
    """From the vectors of one text's `pieces`, with their positions added, to their states after these `layers`."""
    from onnx import TensorProto, helper, numpy_helper

    nodes: list[Any] = []
    constants: list[Any] = []

    def named(value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        constants.append(numpy_helper.from_array(value, f"constant {len(constants)}"))
        return constants[-1].name

    def add(kind: str, *inputs: str | np.ndarray, outputs: int = 1, **attributes: Any) -> Any:
        names = [f"{kind} {len(nodes)} {number}" for number in range(outputs)]
        nodes.append(helper.make_node(kind, list(map(named, inputs)), names, **attributes))
        return names if outputs > 1 else names[0]

    def product(states: str, matrix: np.ndarray, bias: str | np.ndarray) -> str:
        scale = np.abs(matrix).max(axis=1) / STEPS
        whole = np.rint(matrix.T / scale).astype(np.int8)
        return add("DynamicQuantizeMatMul", states, whole, scale, "", bias, domain=MICROSOFT)

    def linear(states: str, name: str, norm: str = "") -> str:
        """A few dimensions leave a `norm` far larger than the rest, whose digits they would take. They are shrunk."""
        matrix = weights[f"{name}.weight"]
        if norm:
            reach = 3 * np.abs(weights[f"{norm}.weight"]) + np.abs(weights[f"{norm}.bias"])
            excess = np.sqrt(reach / np.median(reach)).clip(1)
            states, matrix = add("Mul", states, 1 / excess), matrix * excess
        return product(states, matrix, weights[f"{name}.bias"])

    def narrowed(states: str, name: str) -> str:
        """Here it is a few pieces that are far larger, so each is rounded on a scale of its own."""
        scale = add("Max", add("ReduceMax", states, np.array([-1])), np.ones(1, np.float32))
        scaled = product(add("Mul", states, add("Reciprocal", scale)), weights[f"{name}.weight"], "")
        return add("Add", add("Mul", scaled, scale), weights[f"{name}.bias"])

    def normed(states: str, name: str) -> str:
        return add(
            "LayerNormalization", states, weights[f"{name}.weight"], weights[f"{name}.bias"], epsilon=EPSILON
        )

    inputs = ["pieces", *{"distances"} & weights.keys()]
    states, after = normed("pieces", norm := "norm"), []
    for at in range(max(layers)):
        parts = add("Split", linear(states, f"{at}.qkv", norm), outputs=3, num_outputs=3, axis=-1)
        attended = add("MultiHeadAttention", *parts, "", "", *inputs[1:], num_heads=HEADS, domain=MICROSOFT)
        states = normed(add("Add", states, linear(attended, f"{at}.out")), norm := f"{at}.norm1")
        widened = add("Gelu", linear(states, f"{at}.up", norm), domain=MICROSOFT)
        states = normed(add("Add", states, narrowed(widened, f"{at}.down")), norm := f"{at}.norm2")
        after.append(states)
    states = add("Concat", *(after[layer - 1] for layer in layers), axis=-1)
    if "head.weight" in weights:
        states = add("Add", add("MatMul", states, weights["head.weight"].T), weights["head.bias"])
    *ins, out = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in (*inputs, states))
    versions = [helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)]
    graph = helper.make_graph(nodes, "encoder", ins, [out], constants)
    path.write_bytes(helper.make_model(graph, opset_imports=versions, ir_version=10).SerializeToString())


def reader(path: Path, distances: np.ndarray | None) -> Callable[[list[np.ndarray]], list[np.ndarray]]:
    """Texts are read one at a time, each on one thread. In a batch, a text's rounding would depend on the others."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_mem_pattern = 1, False
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def read(pieces: np.ndarray) -> np.ndarray:
        inputs = {"pieces": pieces[None]}
        if distances is not None:
            inputs["distances"] = np.ascontiguousarray(distances[None, :, : len(pieces), : len(pieces)])
        return session.run(None, inputs)[0][0]

    return lambda texts: list(map(read, texts))
