"""Writing a model in the format of another program."""

from pathlib import Path

from aulari import neural, pretrained
from aulari.runtime.errors import InputError
from aulari.store.atomic import new_folder
from aulari.store.folder import check_output
from aulari.translate.choosing import load
from aulari.translate.loading import Trained, open_model


def export(name: str | Path, format: str, folder: Path, *, force: bool = False) -> None:
    """`format` is `moses` or `ctranslate2`."""
    if format == "moses":
        from aulari.translate.moses import to_moses

        if isinstance(open_model(name), pretrained.PretrainedModel):
            raise InputError(f"{name} is not phrase-based. Use --format ctranslate2.")
        to_moses(load(name), folder, force=force)
        return
    check_output(folder, force, own=(*neural.EXPORTED, *pretrained.EXPORTED))
    opened = open_model(name)
    model = opened.model if isinstance(opened, Trained) else opened
    if not isinstance(model, neural.NeuralModel | pretrained.PretrainedModel):
        raise InputError(
            f"{name} is phrase-based or hybrid, and CTranslate2 runs only networks. "
            "For a phrase-based model, use --format moses."
        )
    with new_folder(folder) as draft:
        model.export_ctranslate2(draft)
