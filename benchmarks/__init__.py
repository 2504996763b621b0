"""Aulari timed beside its peers. Run one as `python -m benchmarks.NAME`; `--help` gives its method.

The benchmarks are `train`, `decode`, `align`, `lm`, `score`, `scale`, `neural`, `throughput`,
`subtitle`, `recognisers`, `lectures`, `talks`, `glossary` and `tagging`; and of the server,
`serving`, `editor` and `http_translate`.
"""
