/** The keys of a project's first ten labels. */
export const LABEL_KEYS = [..."1234567890"];
