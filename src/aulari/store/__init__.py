"""What Aulari keeps on disk: atomic writes, sets of arrays, stages, model folders, downloads."""
