// A survey's sites. Their time zones are kept in their recordings' metadata.

import { send } from "../api.js";
import { ask } from "../dialog.js";
import { button, byId, element, field } from "../dom.js";
import { number } from "../format.js";

export function showSites({ sites, choices }, { project, onChange }) {
  const zoneColumn = choices.columns.find((name) => /^time[-_ ]?zone$/i.test(name)) ?? "timezone";
  const rows = sites.map((site) => {
    const change = () => askForZone(site, project, zoneColumn).then(onChange);
    return element(
      "tr",
      {},
      element("td", { className: "wide" }, site.name),
      element("td", { className: "number" }, number(site.recordings.length)),
      element("td", {}, site.timezone || "not set"),
      element("td", {}, site.clock || "local time"),
      element("td", { className: "actions" }, button("Set time zone", change, { className: "for-annotators", ariaLabel: `Set time zone of ${site.name}` })),
    );
  });
  byId("site-rows").replaceChildren(...rows);
  byId("sites").hidden = !sites.length;
}

function askForZone(site, project, zoneColumn) {
  byId("zones").replaceChildren(...["UTC", ...Intl.supportedValuesOf("timeZone")].map((name) => new Option(name)));
  const [zone, clock] = [
    { value: site.timezone, required: true, placeholder: "Australia/Brisbane, or +10:00" },
    { value: site.clock, placeholder: "Local time, unless you give UTC or another zone" },
  ].map((properties) => element("input", properties));
  for (const input of [zone, clock]) input.setAttribute("list", "zones");
  return ask({
    title: `Time at ${site.name}`,
    text: "The clock matters only for recordings that don't state their own offset from UTC.",
    fields: [field("Time zone", zone), field("Recorders' clock", clock)],
    action: "Save",
    run() {
      // Clocks that weren't touched stay as they are, since a site's recorders may differ.
      const clocks = clock.value === site.clock ? {} : { clock: clock.value.trim() || null };
      const metadata = { [zoneColumn]: zone.value.trim(), ...clocks };
      return send("PATCH", `projects/${project}/recordings/`, { recordings: site.recordings, metadata });
    },
  });
}
