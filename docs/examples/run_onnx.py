"""Runs an exported network in ONNX Runtime:  run_onnx.py MODEL.onnx ROWS.npy OUT.npy"""
import sys

import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession(sys.argv[1])
(log_posteriors,) = session.run(["log_posteriors"], {"features": np.load(sys.argv[2])[None]})
np.save(sys.argv[3], log_posteriors[0])
