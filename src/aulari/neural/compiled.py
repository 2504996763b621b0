"""Running a Transformer with CTranslate2: in 8 bits on a CPU, and without PyTorch."""

import copy
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from aulari.neural.decoding import Beam, Output, Pieces, in_batches, most_steps
from aulari.runtime.devices import allow_avx512_in_ctranslate2
from aulari.runtime.errors import InputError

Result = TypeVar("Result")

_PIECES_IN_A_BATCH = {"cpu": 1024, "cuda": 32768}
"""Source pieces times the width of the beam."""
SHORTLIST = "vmap.txt"
_WIDEST_BEAM = 200
"""A longer n-best list is cut to this: each place in the beam holds a score for every piece."""
_DEAD = -1e6
"""CTranslate2 fills a beam that it cannot fill otherwise with hypotheses far below this."""


class CompiledRunner:
    """`model` is a folder in CTranslate2's format, or its files by name.

    Every translation starts with `prefix`, such as a language's tag, which outputs leave out.
    A search shares out the probability of `banned` pieces, and of an empty translation, among the
    rest, so its scores are a little higher than those of `force`. Without `first_attention`, the
    attention of the first step may be wrong, which saves time.
    """

    def __init__(
        self,
        model: Path | Mapping[str, bytes],
        *,
        device: str,
        threads: int,
        end: str = "</s>",
        prefix: Pieces = (),
        banned: Pieces = (),
        first_attention: bool = True,
    ) -> None:
        import ctranslate2

        allow_avx512_in_ctranslate2()
        self._end, self._prefix, self._banned = end, list(prefix), [[piece] for piece in banned]
        self._workers = threads if device == "cpu" else 1
        self._device = device
        self._has_shortlist = not isinstance(model, Path) and SHORTLIST in model
        self._mends = first_attention
        try:
            self._translator = ctranslate2.Translator(
                str(model) if isinstance(model, Path) else "model",
                device,
                compute_type="int8" if device == "cpu" else "auto",
                inter_threads=self._workers,
                intra_threads=1,
                files=None if isinstance(model, Path) else dict(model),
            )
        except (RuntimeError, ValueError) as error:
            raise InputError(f"CTranslate2 cannot load the model: {error}") from error

    def starting_with(self, prefix: Pieces) -> "CompiledRunner":
        """The same network, loaded only once, with another prefix."""
        other = copy.copy(self)
        other._prefix = list(prefix)
        return other

    def search(
        self, sources: Sequence[Pieces], settings: Beam, *, wanted: int, attention: bool
    ) -> list[list[Output]]:
        wanted = min(wanted, _WIDEST_BEAM)
        beam = max(settings.beam, wanted)

        def work(rows: list[int]) -> list[list[Output]]:
            batch = [sources[row] for row in rows]
            results = self._translate(
                batch,
                [self._prefix] * len(batch) if self._prefix else None,
                beam_size=beam,
                num_hypotheses=wanted,
                length_penalty=settings.length_penalty,
                max_decoding_length=max(map(most_steps, batch)) + len(self._prefix),
                suppress_sequences=self._banned or None,
                use_vmap=settings.shortlist and self._has_shortlist,
                return_scores=True,
                return_attention=attention,
            )
            found = [self._outputs(*each, settings) for each in zip(batch, results, strict=True)]
            if attention and self._mends and beam > 1 and len(batch) > 1 and not self._prefix:
                self._mend_first_steps(batch, found)
            return found

        return self._in_batches(work, sources, beam)

    def force(
        self, sources: Sequence[Pieces], targets: Sequence[Pieces], *, attention: bool
    ) -> list[Output]:
        start = len(self._prefix)

        def work(rows: list[int]) -> list[Output]:
            batch = [sources[row] for row in rows]
            given = [[*self._prefix, *targets[row]] for row in rows]
            scored = self._translator.score_batch(batch, given, max_input_length=0)
            outputs = [
                Output(list(targets[row]), sum(result.log_probs[start:]))
                for row, result in zip(rows, scored, strict=True)
            ]
            if not attention:
                return outputs
            # Scoring gives no attention, but a search that is told every piece does. An end that
            # it is told does not stop it, so the rows of shorter targets run on.
            results = self._translate(
                batch,
                [[*pieces, self._end] for pieces in given],
                beam_size=1,
                max_decoding_length=max(map(len, given)) + 1,
                return_attention=True,
            )
            return [
                output._replace(
                    attention=np.array(result.attention[0][start : len(pieces) + 1], np.float32)
                )
                for output, pieces, result in zip(outputs, given, results, strict=True)
            ]

        both = [[*source, *target] for source, target in zip(sources, targets, strict=True)]
        return self._in_batches(work, both, 1)

    def _translate(
        self, batch: list[Pieces], prefixes: list[list[str]] | None, **options: Any
    ) -> Any:
        return self._translator.translate_batch(
            batch, prefixes, max_input_length=0, return_end_token=True, **options
        )

    def _outputs(self, source: Pieces, result: Any, settings: Beam) -> list[Output]:
        """CTranslate2 counts the prefix in a hypothesis' length, and not in its probability."""
        start, attention = len(self._prefix), result.attention
        outputs = [
            Output(
                pieces[start:-1],
                score * len(pieces) ** settings.length_penalty,
                np.array(attention[n][start:], np.float32) if attention else None,
            )
            for n, (pieces, score) in enumerate(zip(result.hypotheses, result.scores, strict=True))
            if pieces[-1:] == [self._end] and len(pieces) - start <= most_steps(source)
        ]
        alive = [output for output in outputs if output.log_probability > _DEAD]
        return sorted(alive, key=lambda output: -output.score(settings))

    def _mend_first_steps(self, batch: list[Pieces], found: list[list[Output]]) -> None:
        """A beam search on the CPU gives sentence i the first attention of sentence i // beam."""
        steps = self._translate(
            batch, None, beam_size=1, max_decoding_length=1, return_attention=True
        )
        for outputs, step in zip(found, steps, strict=True):
            for output in outputs:
                assert output.attention is not None
                output.attention[0] = step.attention[0][0]

    def _in_batches(
        self, work: Callable[[list[int]], list[Result]], sources: Sequence[Pieces], beam: int
    ) -> list[Result]:
        try:
            return in_batches(
                work, sources, _PIECES_IN_A_BATCH[self._device] // beam, self._workers
            )
        except RuntimeError as error:  # CUDA's libraries are looked for only on first use.
            way_out = " Use --device cpu." if self._device == "cuda" else ""
            raise InputError(f"CTranslate2 cannot run the model: {error}.{way_out}") from error
