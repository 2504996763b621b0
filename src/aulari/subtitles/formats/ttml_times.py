"""TTML's time expressions (TTML 2, section 12.3.1 and appendix I)."""

import re
from collections.abc import Mapping

from aulari.subtitles.formats.times import MAX_SECONDS, TIME, to_seconds

_NUMBER = r"\d{1,18}(?:[.,]\d{1,18})?"
_OFFSET = re.compile(rf"({_NUMBER}) ?(h|ms|m|s|f|t|)")
_WITH_FRAMES = re.compile(r"(\d{1,4}):(\d\d?):(\d\d?)[:;](\d{1,3})(?:\.(\d{1,9}))?")
_REPEATED_SECONDS = re.compile(r"(:(\d\d))\.\2(?=\.\d+$)")
_DEFAULT_FRAME_RATE = 30.0


class Timebase:
    """What the `parameters` of a document, such as its frame rate, make of its times."""

    def __init__(self, parameters: Mapping[str, str]) -> None:
        stated_rate = _rate(parameters.get("frameRate", ""))
        self.nominal_rate = stated_rate or _DEFAULT_FRAME_RATE
        multiplier = re.split(r"[\s:/]+", parameters.get("frameRateMultiplier", "").strip())
        over, under = _rate(multiplier[0]) or 1, _rate("".join(multiplier[1:])) or 1
        self.frame_rate = self.nominal_rate * over / under
        self.subframes = _rate(parameters.get("subFrameRate", "")) or 1
        ticks = _rate(parameters.get("tickRate", ""))
        ticks = ticks or (self.frame_rate * self.subframes if stated_rate else 1)
        self.units = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001}
        self.units |= {"f": 1 / self.frame_rate, "t": 1 / ticks}
        self.counts_frames = parameters.get("timeBase") == "smpte"
        self.drop_mode = parameters.get("dropMode")

    def seconds(self, time: str) -> float | None:
        """None if `time` has no reading, or more than one."""
        time = _REPEATED_SECONDS.sub(r"\1", time.strip().lower())
        if offset := _OFFSET.fullmatch(time):
            seconds = float(offset[1].replace(",", ".")) * self.units[offset[2]]
            return seconds if seconds < MAX_SECONDS else None
        if found := _WITH_FRAMES.fullmatch(time):
            hours, minutes, whole, frames = map(int, found.groups()[:4])
            subframes = int(found[5] or 0)
            if subframes >= self.subframes or len(found[5] or "") == 3:
                # No frame has that many parts, so the time has one `00:` too many.
                return None if hours else to_seconds(f"{minutes}:{whole}:{frames}.{found[5]}")
            if len(found[4]) == 3 and self.nominal_rate <= 100:
                return to_seconds(f"{hours}:{minutes}:{whole}.{found[4]}")
            if frames > self.nominal_rate:
                return None
            return self._at_frame(60 * hours + minutes, whole, frames + subframes / self.subframes)
        return to_seconds(time) if re.fullmatch(TIME, time) else None

    def _at_frame(self, minutes: int, seconds: int, frames: float) -> float:
        if not self.counts_frames:
            return 60 * minutes + seconds + frames / self.frame_rate
        dropped = {
            "dropNTSC": 2 * (minutes - minutes // 10),
            "dropPAL": 4 * (minutes // 2 - minutes // 20),
        }.get(self.drop_mode or "", 0)
        return ((60 * minutes + seconds) * self.nominal_rate + frames - dropped) / self.frame_rate


def _rate(text: str) -> float:
    return float(text.replace(",", ".")) if re.fullmatch(_NUMBER, text.strip()) else 0.0
