"""What the server knows, and the rules for changing it. Nothing here knows of HTTP or models."""
