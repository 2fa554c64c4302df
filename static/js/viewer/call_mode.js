// The viewer where the calls themselves are the result: it goes from one to the next.

import { byId } from "../dom.js";
import { count, number } from "../format.js";
import { drawMarks } from "./boxes.js";
import { callSteps, commandOn, edits, goToCall } from "./commands.js";
import { showLabels } from "./panel/labels.js";

const ULTRASONIC_RATE_HZ = 96_000;
const ULTRASONIC_SLOWDOWN = 10;

function showCounts(calls, choose) {
  const describeLabels = showLabels(calls, choose);
  calls.addEventListener("change", () => {
    const { list, selected } = calls;
    const counts = new Map();
    for (const { label } of list) counts.set(label, (counts.get(label) ?? 0) + 1);
    byId("position").textContent = selected
      ? `Call ${number(list.indexOf(selected) + 1)} of ${number(list.length)}`
      : count(list.length, "call");
    describeLabels(({ name }) => ({ pressed: selected?.label === name, parts: [counts.get(name)] }));
  });
}

export function callMode(parts) {
  const { view, calls, tiles } = parts;
  const onCall = commandOn(() => calls.selected);
  const andNext = (judge) => (call) => {
    const next = calls.neighbour(1, view);
    judge(call);
    goToCall(parts, next);
  };
  const choose = (label) => calls.selected && andNext((call) => calls.relabel(call, label))(calls.selected);
  const accept = (call) => call.status === "proposed" && calls.change(call, {});
  const nextProposed = () => {
    const isProposed = (call) => call.status === "proposed";
    const after = calls.list.slice(calls.list.indexOf(calls.selected) + 1);
    return after.find(isProposed) ?? calls.list.find(isProposed);
  };
  showCounts(calls, choose);

  return {
    choose,
    commands: {
      ...callSteps(parts, ["ArrowLeft", "ArrowRight"]),
      unreviewed: commandOn(nextProposed)("Next unconfirmed call", ["u"], (call) => goToCall(parts, call)),
      ...edits({
        confirm: onCall("Accept the call, and move on", ["Enter", "c"], andNext(accept), (call) =>
          calls.mayShape(call),
        ),
        remove: onCall(
          "Reject the call, and move on",
          ["Delete", "Backspace", "x"],
          andNext((call) => calls.remove(call)),
        ),
      }),
    },
    sources: [calls],
    slowdown: tiles.grid.sample_rate_hz > ULTRASONIC_RATE_HZ ? ULTRASONIC_SLOWDOWN : 1,
    load: () => calls.load(),
    open(seconds, call) {
      const there = (other) => seconds === null || (other.start_s <= seconds && seconds < other.end_s);
      calls.select(call ?? calls.list.find(there) ?? null);
      view.open(seconds, calls.selected);
    },
    drawMarks: (context, whole, y, height) => drawMarks(context, whole, calls, y, height),
  };
}
