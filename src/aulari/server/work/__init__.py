"""Doing the jobs: a worker takes them from the queue, and child processes run the models."""
