"""`aulari info`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from aulari.adaptation.outcome import Outcome
from aulari.cli import options
from aulari.cli.adapt import report


@click.command("info")
@click.argument("model")
@options.as_json
@options.common()
def info_command(model: str, as_json: bool) -> None:
    """Describe a model: its languages, size, training and scores."""
    from aulari.pretrained import PretrainedModel, is_pretrained
    from aulari.store.folder import reading_manifest
    from aulari.translate.loading import TRAINED_KINDS

    if is_pretrained(model):
        manifest = PretrainedModel.open(model).describe()
        facts = {key: value for key, value in manifest.items() if key != "training"}
        lines = [f"{key}: {' '.join(v) if isinstance(v, list) else v}" for key, v in facts.items()]
        lines += _adaptations(manifest.get("training", {}))
    else:
        with reading_manifest(Path(model), *TRAINED_KINDS) as manifest:
            lines = list(_description(manifest))
    if as_json:
        options.print_json(manifest)
    else:
        click.echo("\n".join(lines))


def training_summary(training: Mapping[str, Any]) -> Iterator[str]:
    seconds = training["seconds"]
    yield "Seconds by stage"
    for stage, spent in [*seconds.items(), ("in all", sum(seconds.values()))]:
        yield f"  {stage:<16}{spent:8.1f}"
    for run in training.get("runs", []):
        yield "{epochs:.1f} epochs in {steps:,} steps; ended by: {ending}".format(**run)
    if perplexity := training.get("perplexity"):
        yield "Perplexity of words: " + ", ".join(f"{k} {v:.1f}" for k, v in perplexity.items())
    for trial in training.get("tried", []):
        if "skipped" in trial:
            yield "Did not try {system}: {skipped}".format(**trial)
        elif "bleu" in trial:
            kept = ", kept" if trial["kept"] else ""
            yield "Tried {system}: BLEU {bleu:.2f}, chrF {chrf:.2f}".format(**trial) + kept
    if dev := training["dev"]:
        yield "Development set, {pairs:,} pairs: BLEU {bleu:.2f}, chrF {chrf:.2f}".format(**dev)


def _description(manifest: Mapping[str, Any]) -> Iterator[str]:
    training = manifest["training"]
    text = "tokenised" if manifest["tokenized"] else "ordinary"
    yield "{source} to {target}, {kind} system".format(**manifest) + f", for {text} text"
    if manifest["kind"] == "hybrid":
        for part in "phrase", "forward", "backward":
            yield f"Its {part} part:"
            yield from (f"  {line}" for line in _parts(manifest[part]))
    else:
        yield from _parts(manifest)
    yield f"Search: {_listed(manifest['search'])}"
    if "imported_from" in training:
        yield f"Imported from {training['imported_from']}"
    for each in training.get("ensemble", [training] if "corpus" in training else []):
        yield f"Trained on {each['corpus']['pairs']:,} pairs, with seed {each['seed']}"
        yield from training_summary(each)
    yield from _adaptations(training)


def _adaptations(training: Mapping[str, Any]) -> Iterator[str]:
    for each in training.get("adaptations", []):
        yield f"Then adapted with {each['pairs']:,} pairs"
        yield from report([Outcome(**outcome) for outcome in each["outcomes"]])


def _parts(manifest: Mapping[str, Any]) -> Iterator[str]:
    yield from _tables(manifest["sizes"]) if "sizes" in manifest else _networks(manifest)
    yield from _additions(manifest)


def _tables(sizes: Mapping[str, Any]) -> Iterator[str]:
    yield f"Words: {sizes['source_words']:,} source, {sizes['target_words']:,} target"
    yield f"Phrase pairs: {sizes['phrase_pairs']:,}"
    for counts in sizes["ngrams"]:
        yield f"Language model: order {len(counts)}, {sum(counts):,} n-grams"


def _additions(manifest: Mapping[str, Any]) -> Iterator[str]:
    if factors := manifest.get("factors"):
        yield f"The last language models are of {', '.join(factors)}"
    if morphs := manifest.get("morphs"):
        yield f"The target words above are the morphs of {morphs['words']:,} words"
    for side, analyser in manifest.get("analysers", {}).items():
        yield f"Accuracy of the {side}'s analyser: {_listed(analyser.get('held_out') or {})}"


def _networks(manifest: Mapping[str, Any]) -> Iterator[str]:
    yield "Vocabulary: {size:,} pieces ({kind})".format(**manifest["vocabulary"])
    for network in manifest["networks"]:
        yield f"Network: {network['parameters']:,} weights; {_listed(network['shape'])}"


def _listed(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in settings.items())
