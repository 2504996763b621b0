// Review time against the error of the automatic text, with the fitted curve.

import texts from "../texts/dashboard.js";
import { h, svg } from "../core/dom.js";
import { number, percent } from "../core/format.js";
import { translator } from "../core/language.js";
import { figure, groupName, table } from "./table.js";

const t = translator(texts);
const [WIDTH, HEIGHT] = [440, 310];
const [LEFT, RIGHT, TOP, BOTTOM] = [54, WIDTH - 14, 12, HEIGHT - 48];
const COLOURS = 5;
const SHAPES = [
  "M-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0",
  "M0-4.4 4.2 3.2h-8.4z",
  "M-3.2-3.2h6.4v6.4h-6.4z",
  "M0-4.6 4.6 0 0 4.6-4.6 0z",
  "M0 4.4 4.2-3.2h-8.4z",
  "M-1.3-4.3h2.6v3h3v2.6h-3v3h-2.6v-3h-3v-2.6h3z",
];

export function plot({ measure, fit, curve, points }) {
  const name = measure.toUpperCase();
  const groups = [...new Set(points.map(groupName))];
  const x = axis([...points.map((one) => one.error), ...curve.map(([e]) => e)], LEFT, RIGHT);
  const y = axis([...points.map((one) => one.rtf), ...curve.map(([, rtf]) => rtf)], BOTTOM, TOP);
  const fitted = [
    fit.beta !== null && `RTF = β·ln(${name})`,
    `β = ${figure(fit.beta, 2)}`,
    `R² = ${figure(fit.r2, 2)}`,
    fit.p !== null && (fit.p < 0.001 ? `p < ${number(0.001, 3)}` : `p = ${number(fit.p, 3)}`),
    `n = ${number(fit.n)}`,
  ].filter(Boolean);
  const label = `${t("plotLabel", { name })} ${fitted.join("; ")}`;
  const picture = svg(
    "svg.picture",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    axes(x, y, t("errorAxis", { name })),
    points.map((one) =>
      marker(groups.indexOf(groupName(one)), x.place(one.error), y.place(one.rtf)),
    ),
    svg("polyline.curve", {
      points: curve.map(([e, rtf]) => [x.place(e), y.place(rtf)]).join(" "),
    }),
  );
  return h(
    "figure.plot",
    h(
      "figcaption",
      h("h3", t(`${measure}Plot`)),
      h(
        "p.fit",
        fitted.map((one) => h("span", one)),
      ),
    ),
    picture,
    legend(groups, curve.length > 0),
    points.length < fit.n && h("p.hint", t("latestPoints", { count: points.length })),
    asTable(measure, points),
  );
}

/** From zero to a round number, in steps of 1, 2 or 5 times a power of ten. */
function ticksUpTo(highest) {
  const rough = (highest || 1) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  return Array.from({ length: Math.ceil((highest || 1) / step) + 1 }, (_, index) => index * step);
}

function axis(values, from, to) {
  const ticks = ticksUpTo(Math.max(0, ...values));
  const decimals = Math.max(0, -Math.floor(Math.log10(ticks[1])));
  const place = (value) => from + ((to - from) * value) / ticks.at(-1);
  return { place, ticks: ticks.map((tick) => [place(tick), number(tick, decimals)]) };
}

function axes(x, y, errorName) {
  const upright = `translate(14 ${(TOP + BOTTOM) / 2}) rotate(-90)`;
  return [
    y.ticks.map(([at, text]) => [
      svg("path.rule", { d: `M${LEFT} ${at}H${RIGHT}` }),
      svg("text.y", { x: LEFT - 8, y: at + 4 }, text),
    ]),
    x.ticks.map(([at, text]) => [
      svg("path.axis", { d: `M${at} ${BOTTOM}v5` }),
      svg("text.x", { x: at, y: BOTTOM + 20 }, text),
    ]),
    svg("path.axis", { d: `M${LEFT} ${TOP}V${BOTTOM}H${RIGHT}` }),
    svg("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 6 }, errorName),
    svg("text", { transform: upright }, t("rtfAxis")),
  ];
}

/** Groups differ in shape, and from the seventh on in being hollow, as well as in colour. */
function marker(group, x, y) {
  const hollow = Math.floor(group / SHAPES.length) % 2 ? ".hollow" : "";
  const attributes = { d: SHAPES[group % SHAPES.length], transform: `translate(${x} ${y})` };
  return svg(`path.marker.colour-${group % COLOURS}${hollow}`, attributes);
}

function legend(groups, hasCurve) {
  const entry = (sign, name) =>
    h("li", svg("svg", { viewBox: "-6 -6 12 12", "aria-hidden": true }, sign), name);
  return h(
    "ul.legend",
    groups.map((name, index) => entry(marker(index, 0, 0), name)),
    hasCurve && entry(svg("path.curve", { d: "M-6 0H6" }), t("curve")),
  );
}

function asTable(measure, points) {
  const details = h("details", h("summary", t("asTable")));
  const columns = [
    [t("language"), groupName],
    [measure.toUpperCase(), (one) => percent(one.error / 100, 1)],
    ["RTF", (one) => number(one.rtf, 1)],
  ];
  const add = () => details.append(table(t(`${measure}Plot`), points, columns));
  details.addEventListener("toggle", add, { once: true });
  return details;
}
