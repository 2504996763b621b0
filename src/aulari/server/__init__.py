"""The review platform: its database, its jobs, its HTTP API and its pages."""
