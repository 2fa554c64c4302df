// The browsable schema. "Try it out" acts as the signed-in user.

import { API, csrfToken } from "../api.js";

window.SwaggerUIBundle({
  dom_id: "#api-docs",
  url: `${API}schema/`,
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  validatorUrl: null,
  requestInterceptor: (request) => {
    request.headers["X-CSRFToken"] = csrfToken();
    return request;
  },
});
