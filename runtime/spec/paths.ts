/** The paths of `pick`, `omit`, `fixed` and `describe`, such as `items[].price`. */

/** The step into each item of a list. */
export const ITEMS = "[]";

/** A backslash makes the dot or bracket after it part of a name. */
export const stepsOf = (path: string): string[] =>
  (path.match(/\[\]|(?:\\.|(?!\[\])[^.])+/gs) ?? []).map((step) => step.replace(/\\(.)/gs, "$1"));
