// What a key or a button can do in any project. A mode adds commands of its own, or replaces these.

import { byId, showError } from "../dom.js";

const ZOOM = 2;
const PAN_SHARE = 0.8;

/** A command has a `title` and `keys`, and is `run` if it is `possible`. */
export function command(title, keys, run, possible = () => true) {
  return { title, keys, run, possible };
}

export function togglePlay(player, box) {
  if (player.active) player.stop();
  else player.play(box, byId("slowdown").value).catch(showError);
}

/** Commands that go from call to call. */
export function callSteps({ view, calls }, [previousKey, nextKey]) {
  const go = (step) => {
    const call = calls.neighbour(step, view);
    if (!call) return;
    calls.select(call);
    view.reveal(call);
  };
  const anyCalls = () => calls.list.length > 0;
  return {
    previousCall: command("Previous call", [previousKey], () => go(-1), anyCalls),
    nextCall: command("Next call", [nextKey], () => go(1), anyCalls),
  };
}

export function commonCommands({ view, calls, player, history }, gestures) {
  const { time, frequency } = view;
  const onCall = (title, keys, run, possible = () => true) =>
    command(title, keys, () => run(calls.selected), () => calls.selected && possible(calls.selected));
  // Zooming keeps the selected call in sight.
  const zoom = (axis, factor, low, high) => {
    const middle = (calls.selected?.[low] + calls.selected?.[high]) / 2;
    axis.zoom(factor, middle > axis.low && middle < axis.high ? middle : undefined);
  };
  const zoomTime = (factor) => () => zoom(time, factor, "start_s", "end_s");
  const zoomFrequency = (factor) => () => zoom(frequency, factor, "low_hz", "high_hz");

  return {
    confirm: onCall(
      "Confirm the call",
      ["c"],
      (call) => calls.change(call, {}),
      (call) => call.status === "proposed",
    ),
    remove: onCall("Delete the call", ["Delete", "Backspace"], (call) => calls.remove(call)),
    undo: command("Undo", ["Ctrl+z"], () => history.pop()(view), () => history.length > 0),
    playCall: onCall("Play the call", ["p"], (call) => togglePlay(player, call)),
    playView: command("Play the view, or stop", [" "], () => togglePlay(player, view.box)),
    timeIn: command("Zoom time in", ["+", "="], zoomTime(1 / ZOOM)),
    timeOut: command("Zoom time out", ["-"], zoomTime(ZOOM)),
    frequencyIn: command("Zoom frequency in", ["ArrowUp"], zoomFrequency(1 / ZOOM)),
    frequencyOut: command("Zoom frequency out", ["ArrowDown"], zoomFrequency(ZOOM)),
    earlier: command("Pan back", ["PageUp"], () => time.drag(PAN_SHARE * time.pixels)),
    later: command("Pan on", ["PageDown"], () => time.drag(-PAN_SHARE * time.pixels)),
    toCall: onCall("Zoom to the call", ["z"], (call) => view.zoomTo(call)),
    whole: command("Show all", ["a"], () => [time, frequency].forEach((axis) => axis.showAll())),
    cancel: command("Deselect, or cancel a drag", ["Escape"], () => {
      gestures.cancel();
      calls.select(null);
    }),
    help: command("Mouse and keys", ["?"], () => byId("help").showModal()),
  };
}
