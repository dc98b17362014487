// The waveform, spectrum and loudness of a recording, as the daemon measured them.

/** @import { Analysis, AnalyzeInput } from "../../api" */
/** @import { Child } from "../ui/dom.js" */
import { call } from "../daemon/link.js";
import { Reading } from "../daemon/reading.js";
import { button, note, unread } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count, duration, level } from "../ui/words.js";

const width = 600;
const height = 100;
const [lowHz, decades] = [20, 3];
const floorDb = -90;
const mostKept = 32;

/** A kept copy never changes, so it is measured once. @type {Map<string, Reading<ReturnType<typeof trace>>>} */
const measured = new Map();

/** @param {number} hz */
const across = (hz) => Math.round((Math.log10(hz / lowHz) / decades) * width);

/** @param {Analysis} analysis */
function trace(analysis) {
  const { waveform = [], spectrum = [] } = analysis;
  // The outline fills the box whatever the level, which the figures give.
  const peak = Math.max(0.001, ...waveform.map(({ min, max }) => Math.max(-min, max)));
  /** @param {number} sample @param {number} index */
  const point = (sample, index) =>
    `${((index / Math.max(1, waveform.length - 1)) * width).toFixed(1)},${(50 - (sample / peak) * 46).toFixed(1)}`;
  const outline = [...waveform.map(({ max }, i) => point(max, i)), ...waveform.map(({ min }, i) => point(min, i)).reverse()];
  const curve = spectrum.map(
    ({ hz, levelDbfs }) => `${across(hz)},${(Math.min(1, (levelDbfs ?? floorDb) / floorDb) * height).toFixed(1)}`,
  );
  const edges = [spectrum[0], spectrum.at(-1)].map((edge) => `${across(edge?.hz ?? lowHz)},${height}`);
  return { analysis, wave: `M0,50 ${outline.join(" ")}Z`, spectrum: `M${edges[0]} ${curve.join(" ")} ${edges[1]}Z` };
}

/** @param {string} label @param {...Child} content */
const plot = (label, ...content) =>
  h("svg", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", role: "img", "aria-label": label }, content);

/** @param {string} name @param {number} x */
const upright = (name, x) => h(`line.${name}`, { x1: x, x2: x, y1: 0, y2: height });

/** @param {string} label @param {string} value */
const figure = (label, value) => h("div", {}, h("dt", {}, label), h("dd", {}, value));

/**
 * @param {AnalyzeInput} source
 * @param {number | null} playhead From 0 to 1.
 * @param {(to: number) => unknown} seek
 * @param {number} [gainDb] Is added to the figures, for a file that is not at the level that it stands for.
 */
export function graphsView(source, playhead, seek, gainDb = 0) {
  const key = JSON.stringify(source);
  const reading =
    measured.get(key) ??
    new Reading(() => call("analyze_audio_file", { ...source, waveformPoints: width, spectrum: true }).then(trace), 0);
  measured.set(key, reading);
  if (measured.size > mostKept) measured.delete(measured.keys().next().value ?? "");
  const traced = reading.get();
  if (!traced) {
    return h("div.graphs", {}, unread(reading), reading.trouble && button("Try again", () => reading.expire()));
  }
  const { analysis, wave, spectrum } = traced;
  /** @param {Event} event */
  const onclick = (event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    if (event instanceof MouseEvent) seek(Math.min(0.999, Math.max(0, (event.clientX - box.left) / box.width)));
  };
  /** @param {number | null | undefined} value @param {"LUFS" | "dB"} unit */
  const shifted = (value, unit) => level(typeof value === "number" ? value + gainDb : value, unit);
  const strongest = analysis.spectrum?.reduce((best, each) =>
    (each.levelDbfs ?? -Infinity) > (best.levelDbfs ?? -Infinity) ? each : best,
  );
  return h(
    "div.graphs",
    {},
    h(
      "figure.wave",
      { onclick },
      plot(
        `Waveform, ${duration(analysis.durationSeconds)}`,
        h("path", { d: wave }),
        playhead !== null && upright("playhead", playhead * width),
      ),
      h("figcaption", { "aria-hidden": "true" }, h("span", {}, "0 s"), h("span", {}, duration(analysis.durationSeconds))),
    ),
    h(
      "figure.spectrum",
      {},
      plot(
        strongest && !analysis.silent ? `Spectrum, strongest near ${Math.round(strongest.hz)} Hz` : "Spectrum, empty",
        [200, 2000].map((hz) => upright("grid", across(hz))),
        h("path", { d: spectrum }),
      ),
      h(
        "figcaption",
        { "aria-hidden": "true" },
        ["20 Hz", "200 Hz", "2 kHz", "20 kHz"].map((mark) => h("span", {}, mark)),
      ),
    ),
    h(
      "dl.figures",
      {},
      figure("Loudness", shifted(analysis.integratedLufs, "LUFS")),
      figure("Loudest moment", shifted(analysis.maxMomentaryLufs, "LUFS")),
      figure("True peak", shifted(analysis.truePeakDbtp, "dB")),
      figure("Sub bass", shifted(analysis.bands[0]?.levelDbfs, "dB")),
    ),
    analysis.silent && note("warn", "This recording is silent."),
    analysis.clippedRuns > 0 && note("warn", `It clips in ${count(analysis.clippedRuns, "place")}.`),
  );
}
