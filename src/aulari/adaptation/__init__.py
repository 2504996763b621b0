"""Fitting a translator or a recogniser to a course: a new model from an old one.

Import from the modules themselves, so that adapting one kind does not load the others' libraries.
"""
