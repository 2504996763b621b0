"""The accuracy of the tagger, the lemmatiser and the chunkers on a treebank's test file.

python -m benchmarks.tagging TRAIN.conllu TEST.conllu
"""

import argparse
import time
from itertools import chain

import numpy as np

from aulari.tagging.accuracy import measure
from aulari.tagging.analyser import Analyser, read_treebank, train_models
from aulari.tagging.markers import marked_chunks
from aulari.tagging.trees import chunk_starts
from aulari.text.vocabulary import Vocabulary, number


def agreement(found, right):
    both = np.sum(found & right)
    return f"precision {both / found.sum():.1%}, recall {both / right.sum():.1%}"


def boundaries(analyser, training, test):
    """Chunk starts inside sentences. Markers are learned from both files' plain words."""
    vocabulary = Vocabulary()
    rows = [[token.form.lower() for token in example] for example in [*test, *training]]
    text = number(rows, vocabulary.add)
    chunked = [analyser.chunk(analyser.tag([token.form for token in example])) for example in test]
    right, trained = (
        np.fromiter(chain(*(chunk_starts([t.chunk for t in row]) for row in examples)), bool)
        for examples in (test, chunked)
    )
    inside = np.setdiff1d(np.arange(len(right)), text.starts)
    found = {
        "chunker": trained,
        "markers": marked_chunks(text, vocabulary),
        "every word": np.ones_like(right),
    }
    return {name: agreement(starts[inside], right[inside]) for name, starts in found.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    files = parser.parse_args()
    started = time.process_time()
    training = read_treebank(files.train)
    analyser = Analyser(train_models(training))
    print(f"trained in {time.process_time() - started:.1f} CPU seconds")
    test = read_treebank(files.test)
    for name, value in measure(analyser, test, training)._asdict().items():
        print(f"{name:24}{value}")
    for name, value in boundaries(analyser, training, test).items():
        print(f"{'starts, ' + name:24}{value}")


if __name__ == "__main__":
    main()
