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

/** A name such as `rank_loss` as "Rank loss". */
export function capitalized(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
