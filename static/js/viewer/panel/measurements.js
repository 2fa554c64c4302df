// A call's measurements as people read them. A name ends in its unit, as `bandwidth_hz` does.

import { capitalized, duration, kilohertz, number } from "../../format.js";

const UNITS = {
  s: duration,
  ms: (value) => duration(value / 1000),
  hz: (value) => kilohertz(value, value < 10_000 ? 2 : 1),
  hz_per_ms: (value) => `${number(value / 1000, 2)} kHz/ms`,
  db: (value) => `${number(value, 1)} dB`,
  fs: (value) => `${Number((value * 100).toPrecision(2))}% of full scale`,
};
const UNIT = new RegExp(`_(${Object.keys(UNITS).join("|")})$`);

// Names that aren't plain words already.
const TITLES = {
  quartile50_start: "50% quartile at start",
  quartile75_start: "75% quartile at start",
  peak_freq_start: "Frequency at start",
  peak_amp_start: "Level at start",
  peak_freq_end: "Frequency at end",
  peak_amp_end: "Level at end",
  peak_freq_loudest: "Frequency at loudest",
  peak_amp_loudest: "Level at loudest",
  peak_freq_spectrum: "Spectrum's peak",
  peak_amp_spectrum: "Level of that peak",
  peak_freq_min: "Lowest frequency",
  peak_freq_max: "Highest frequency",
  peak_freq_mean: "Mean frequency",
  peak_freq_sd: "SD of frequency",
  peak_amp_max: "Highest level",
  peak_amp_mean: "Mean level",
  peak_amp_sd: "SD of level",
  max_freq_sd: "SD of top frequency",
  jump_count: "Jumps",
  dominant: "Dominant frequency",
};

/** A measurement's title and value. */
export function measurement(name, value) {
  const [stem, unit] = name.split(UNIT);
  const show = UNITS[unit] ?? ((plain) => number(plain, 2));
  return [TITLES[stem] ?? capitalized(stem), value === null ? "–" : show(value)];
}
