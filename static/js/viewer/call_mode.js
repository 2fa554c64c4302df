// The viewer where the calls themselves are the result: it goes from one to the next.

import { byId } from "../dom.js";
import { count, number } from "../format.js";
import { drawMarks } from "./boxes.js";
import { callSteps } from "./commands.js";
import { showLabels } from "./label_list.js";

const ULTRASONIC_RATE_HZ = 96_000;
const ULTRASONIC_SLOWDOWN = 10;

export function callMode({ view, calls, tiles }) {
  const choose = (label) => calls.selected && calls.relabel(calls.selected, label);
  const describeLabels = showLabels(calls.labels, choose);
  calls.addEventListener("change", () => {
    const { list, selected } = calls;
    byId("position").textContent = selected
      ? `Call ${number(list.indexOf(selected) + 1)} of ${number(list.length)}`
      : count(list.length, "call");
    describeLabels(({ name }) => ({
      pressed: selected?.label === name,
      parts: [list.filter((call) => call.label === name).length],
    }));
  });

  return {
    choose,
    commands: callSteps({ view, calls }, ["ArrowLeft", "ArrowRight"]),
    sources: [calls],
    slowdown: tiles.grid.sample_rate_hz > ULTRASONIC_RATE_HZ ? ULTRASONIC_SLOWDOWN : 1,
    load: () => calls.load(),
    open(at) {
      calls.select(calls.list.find((call) => call.start_s >= at) ?? null);
      view.open(calls.selected);
    },
    drawMarks: (context, whole, y, height) => drawMarks(context, whole, calls, y, height),
  };
}
