// The list of projects.

import { send } from "./api.js";
import { byId, showError } from "./dom.js";

byId("new-project").addEventListener("submit", async (event) => {
  event.preventDefault();
  event.submitter.disabled = true;
  try {
    const project = await send("POST", "projects/", Object.fromEntries(new FormData(event.target)));
    location.assign(`/projects/${project.id}/`);
  } catch (error) {
    showError(error);
  } finally {
    event.submitter.disabled = false;
  }
});
