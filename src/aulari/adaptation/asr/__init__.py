"""The parts of adapting a recogniser, which `adaptation.recogniser` joins.

Import from the modules themselves, so that reading the settings does not load PyTorch.
"""
