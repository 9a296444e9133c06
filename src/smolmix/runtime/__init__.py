"""A model folder on ONNX Runtime: loading, batching and decoding."""
