// Drawing the waveform's canvas.

import { clock } from "../core/format.js";
import { plain } from "./model/markup.js";

export const RULER = 20;
const PEAKS_PER_SECOND = 50;
const LABEL = 22;
const TICKS = [1, 2, 5, 10, 30, 60];
const LEAST_TICK_PIXELS = 64;

/** `scene` is `{ from, scale, peaks, cues, selected, time }`. */
export function paint(canvas, scene) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const pixels = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1])
    [canvas.width, canvas.height] = pixels;
  const style = getComputedStyle(canvas);
  const pen = canvas.getContext("2d");
  const sheet = {
    pen,
    width,
    height,
    x: (time) => Math.round((time - scene.from) * scene.scale),
    ink: (token) => (pen.fillStyle = pen.strokeStyle = style.getPropertyValue(`--${token}`)),
  };
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = `12px ${style.fontFamily}`;
  paintRuler(sheet, scene);
  for (const cue of scene.cues) paintCue(sheet, cue, cue.id === scene.selected);
  if (scene.peaks) paintPeaks(sheet, scene);
  sheet.ink("danger");
  pen.fillRect(sheet.x(scene.time) - 1, 0, 2, height);
}

function paintRuler({ pen, width, x, ink }, { from, scale }) {
  const step = TICKS.find((seconds) => seconds * scale >= LEAST_TICK_PIXELS);
  ink("muted");
  for (let time = Math.floor(from / step) * step; x(time) < width; time += step) {
    pen.fillRect(x(time), RULER - 8, 1, 6);
    pen.fillText(clock(time), x(time) + 4, RULER - 6);
  }
}

function paintCue({ pen, height, x, ink }, cue, isSelected) {
  const [left, width] = [x(cue.start), Math.max(x(cue.end) - x(cue.start), 2)];
  pen.save();
  pen.beginPath();
  pen.roundRect(left + 0.5, RULER + 0.5, width - 1, height - RULER - 5, 5);
  ink(isSelected ? "accent-soft" : "sunken");
  pen.fill();
  ink(isSelected ? "accent" : "edge");
  pen.stroke();
  pen.clip();
  if (isSelected) for (const edge of [left, left + width - 4]) pen.fillRect(edge, RULER, 4, height);
  ink("ink");
  if (width > 30) pen.fillText(plain(cue.text), Math.max(left, 0) + 8, RULER + 16);
  pen.restore();
}

function paintPeaks({ pen, width, height, ink }, { from, scale, peaks }) {
  const reach = (height - RULER - LABEL - 10) / 2;
  const middle = RULER + LABEL + reach;
  const peakAt = (x) => Math.floor((from + x / scale) * PEAKS_PER_SECOND);
  ink("wave");
  for (let x = 0; x < width && peakAt(x) < peaks.length; x += 2) {
    const peak = Math.max(...peaks.subarray(peakAt(x), Math.max(peakAt(x + 2), peakAt(x) + 1)));
    const size = Math.max((reach * peak) / 255, 0.5);
    pen.fillRect(x, middle - size, 1.5, 2 * size);
  }
}
