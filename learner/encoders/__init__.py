"""The pretrained picture and speech encoders, as ONNX graphs that we build ourselves."""
