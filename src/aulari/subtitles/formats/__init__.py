"""The subtitle file formats, each with its `read` and `write`, and what they share."""
