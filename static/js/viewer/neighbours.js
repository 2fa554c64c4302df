// Going on to the project's previous or next recording.

import { pageData } from "../dom.js";
import { query } from "./address.js";

const { previous, next } = pageData();
const main = document.querySelector("main");

// The browser may bring this page back just as it was left.
addEventListener("pageshow", () => (main.inert = false));

/** The recording after this one, or with a `step` of -1 the one before, or null. */
export function neighbour(step) {
  return step < 0 ? previous : next;
}

/** Leave once the edits are saved. Keys do nothing meanwhile: they are meant for the next page. */
export async function leaveFor(recording, queue, place) {
  main.inert = true;
  if (await queue.settled()) location.assign(`/recordings/${recording.id}/${query(place)}`);
  else main.inert = false;
}
