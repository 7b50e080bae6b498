"""Layers and networks: tensors in, tensors out, laid out as [day, spot, channel]."""
