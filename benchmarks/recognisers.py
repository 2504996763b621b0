"""The sizes of Whisper, on the real recordings of speech/ that have a transcript.

Each size subtitles them all in one command, on the CPU, with the language given. The word error
rate ignores case and punctuation, and is pooled by language. The real-time factor is the command's
CPU seconds, loading included, for each second of the English recordings.
"""

from aulari.speech import Recording
from aulari.speech.models import whisper_folder
from benchmarks.corpora import emptied, read
from benchmarks.options import Options, parser
from benchmarks.report import Row, print_table
from benchmarks.subtitle import word_error_rate
from benchmarks.timing import run_aulari


def row(size: str, options: Options) -> Row:
    whisper_folder(size)
    cells = {"--asr": size}
    for language in "en", "es", "eu":
        recordings = sorted((options.data / "speech").glob(f"*.{language}.opus"))
        folder = emptied(options.folder("speech") / "subtitles")
        done = run_aulari(
            *["subtitle", *recordings, "--from", language, "--asr", size, "--device", "cpu"],
            *["--format", "txt", "-o", folder],
            threads=options.threads,
        )
        heard = [line for path in sorted(folder.glob("*.txt")) for line in read(path)]
        said = [line for path in recordings for line in read(path.with_suffix(".txt"))]
        cells[f"WER %, {language}"] = f"{word_error_rate(' '.join(heard), ' '.join(said)):.1f}"
        if language == "en":
            seconds = sum(Recording(path).seconds for path in recordings)
            cells["real-time factor"] = f"{done.cost.seconds / seconds:.3f}"
            cells["peak MB"] = f"{done.cost.peak_bytes / 1e6:,.0f}"
    return cells


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("sizes", nargs="*", default=["tiny", "base", "small", "large-v3-turbo"])
    options = arguments.parse_args(namespace=Options())
    print_table([row(size, options) for size in options.sizes])


if __name__ == "__main__":
    main()
