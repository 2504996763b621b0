"""Neural training speed beside eole and JoeyNMT, on Multi30k, with the same networks and batches.

The figure is target pieces, with their ends and without padding, for each CPU second of steps:
start-up, preparing data, validating and saving are left out. Aulari runs for half an epoch, which
counts its first and slowest steps. Its rows differ in what it does beyond the peers' recipe: its
default whitens the steps, guides attention, and leaves most pieces that no target has out of the
softmax. `benchmarks.neural_peers` has the peers' settings.
"""

import json
from collections.abc import Iterator

from benchmarks import corpora, models
from benchmarks import neural_peers as peers
from benchmarks.corpora import Corpus
from benchmarks.neural_peers import Throughput
from benchmarks.options import Options, parser
from benchmarks.report import Row, absent, print_table, remark

SHARED = [
    f"vocabulary.size={peers.VOCABULARY}",
    f"network.width={peers.WIDTH}",
    f"learning.batch={peers.BATCH_TOKENS}",
    f"learning.dropout={peers.DROPOUT}",
    "learning.epochs=0.5",
    "learning.validations=1",
]
SHAPES = {
    "transformer": [
        f"network.encoder_layers={peers.LAYERS}",
        f"network.decoder_layers={peers.LAYERS}",
        f"network.feed_forward={peers.FEED_FORWARD}",
        f"network.heads={peers.HEADS}",
    ],
    "lstm": ["network.attention=general"],
}
VARIANTS = {
    "Aulari": [],
    "Aulari, Adam, whole softmax": ["learning.optimizer=adam", "learning.shortlist=false"],
}


def own(kind: str, changes: list[str], corpus: Corpus, options: Options) -> Throughput:
    settings = [*SHARED, *SHAPES[kind], *changes]
    done = models.train_model(corpus, settings, options.threads, system=kind)
    model = json.loads(done.output)
    [run], [network] = model["training"]["runs"], model["networks"]
    speed = run["pieces"] / run["learning_cpu_seconds"]
    return Throughput(speed, done.cost.peak_bytes, network["parameters"])


def rows(kind: str, corpus: Corpus, options: Options) -> Iterator[Row]:
    models.warm_up(corpus, [*SHARED, *SHAPES[kind]], options.threads, system=kind)
    remark(f"Timing {kind}")
    found = {name: own(kind, changes, corpus, options) for name, changes in VARIANTS.items()}
    others = {
        "eole": peers.eole_throughput(kind, corpus, options, tuned_allocator=False),
        "eole, allocator tuned": peers.eole_throughput(kind, corpus, options, tuned_allocator=True),
        "JoeyNMT": peers.joeynmt_throughput(kind, corpus, options),
    }
    best = max((each.tokens_a_second for each in others.values() if each), default=None)
    for name, each in (found | others).items():
        if not each:
            yield {"network": kind, "program": absent(name)}
            continue
        yield {
            "network": kind,
            "program": name,
            "pieces a second": f"{each.tokens_a_second:,.0f}",
            "÷ the best peer": f"{each.tokens_a_second / best:.2f}×" if best else "",
            "peak MB": f"{each.peak_bytes / 1e6:,.0f}",
            "weights": f"{each.parameters:,}",
        }


def main() -> None:
    options = parser(__doc__).parse_args(namespace=Options())
    corpus = corpora.prepare("multi30k", options)
    print_table([row for kind in SHAPES for row in rows(kind, corpus, options)])


if __name__ == "__main__":
    main()
