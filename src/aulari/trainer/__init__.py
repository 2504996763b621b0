"""The one training loop for PyTorch networks, on one process or on many.

Import from the modules themselves, so that reading the settings does not load PyTorch.
"""
