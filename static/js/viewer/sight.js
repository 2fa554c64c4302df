// What this user may do and see here.

import { role } from "../api.js";
import { pageData } from "../dom.js";

export const readOnly = role === "viewer";

/** 1 hides which recording this is, and 2 the model's guesses too. */
export const { blind } = pageData();

export const hidesGuesses = blind > 1;
