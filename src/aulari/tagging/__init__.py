"""Tags, lemmas and chunks: learned from a treebank, taken from tagged text, or induced."""
