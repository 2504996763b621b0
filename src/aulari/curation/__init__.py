"""Getting training text: `statistics`, `filtering`, `selection`, and downloads from `opus`."""
