// A contour read off the spectrogram, for a call whose analysis measures none.

const STEPS = 60;
const LEAST_DB = 12;
const RANGE_DB = 20;

function evenly(low, high) {
  return Array.from({ length: STEPS }, (_, step) => low + ((step + 0.5) * (high - low)) / STEPS);
}

/** The loudest frequency at each moment of a box where it stands out, in the form of the API's. */
export async function ridge(call, { view, tiles }) {
  while (tiles.busy) await new Promise((resolve) => tiles.addEventListener("change", resolve, { once: true }));
  const peaks = evenly(call.start_s, call.end_s).map((s) =>
    evenly(call.low_hz, call.high_hz)
      .map((hz) => ({ s, hz, db: tiles.decibelsAt(view, s, hz) ?? -Infinity }))
      .reduce((loudest, cell) => (cell.db > loudest.db ? cell : loudest)),
  );
  const least = Math.max(LEAST_DB, ...peaks.map(({ db }) => db - RANGE_DB));
  const clear = peaks.filter(({ db }) => db >= least);
  return { time_s: clear.map(({ s }) => s), frequency_hz: clear.map(({ hz }) => hz) };
}
