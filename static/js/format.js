// Numbers and names as people read them.

export function number(value, decimals = 0) {
  return value.toLocaleString("en", { maximumFractionDigits: decimals });
}

export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

export function kilohertz(hertz, decimals = 1) {
  return `${number(hertz / 1000, decimals)} kHz`;
}

export function duration(seconds) {
  if (seconds < 1) return `${number(seconds * 1000, 1)} ms`;
  if (seconds < 60) return `${number(seconds, 2)} s`;
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  if (minutes < 60) return `${minutes} min ${whole % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const UNITS = {
  s: duration,
  ms: (value) => duration(value / 1000),
  hz: kilohertz,
  khz: (value) => kilohertz(value * 1000),
  db: (value) => `${number(value, 1)} dB`,
};

/** A measurement's title and value, by the unit that ends its name, as in `peak_hz`. */
export function measurement(name, value) {
  const words = name.split("_");
  const hasUnit = Object.hasOwn(UNITS, words.at(-1)) && words.at(-2) !== "per";
  const show = hasUnit ? UNITS[words.pop()] : (plain) => number(plain, 2);
  const title = words.join(" ");
  return [title[0].toUpperCase() + title.slice(1), value === null ? "–" : show(value)];
}
