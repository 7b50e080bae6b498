"""The tensors that the models read."""
