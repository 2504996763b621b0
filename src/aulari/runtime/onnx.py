"""ONNX Runtime, which runs the voice detector, Whisper's encoder on a CPU, and Piper's voices."""

import os
from pathlib import Path
from typing import Any


def onnx_runtime() -> Any:
    """The module. Imported any other way, it would report its use to its makers."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    return onnxruntime


def cpu_session(model: Path, threads: int) -> Any:
    runtime = onnx_runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # Its errors are raised too.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return runtime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
