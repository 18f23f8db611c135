"""Run an ONNX graph on one thread."""

import onnxruntime

# Its Windows builds report through the system's tracing, which the variable in medslot.telemetry does not reach.
onnxruntime.disable_telemetry_events()


def open_graph(content: bytes, *, keeps_memory: bool = True) -> onnxruntime.InferenceSession:
    """Keeping the memory that the largest input needed halves the time of large inputs."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A memory plan is kept for each input shape, and notes come in every length.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = keeps_memory
    # The fused residual and norm takes ten times as long as the two apart.
    unfused = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"], disabled_optimizers=unfused)
