// A night's recording holds too many events to fetch at once, so they come a block at a time.

import { showError } from "../../dom.js";

const BLOCK_S = 60;
const AHEAD_S = 10;
const WIDEST_VIEW_S = 300;

/** Fetch the calls that come into view. Gives a function that makes it start afresh. */
export function loadNearbyCalls(view, calls) {
  const asked = new Set();
  const load = () => {
    const { low, high, span, limit } = view.time;
    if (span > WIDEST_VIEW_S) return;
    const stop = Math.min(high + AHEAD_S, limit);
    for (let block = Math.floor(low / BLOCK_S); block * BLOCK_S < stop; block++) {
      if (asked.has(block)) continue;
      asked.add(block);
      calls.load({ start_s: block * BLOCK_S, end_s: (block + 1) * BLOCK_S }).catch((error) => {
        asked.delete(block);
        showError(error);
      });
    }
  };
  view.addEventListener("change", load);
  return () => {
    asked.clear();
    load();
  };
}
