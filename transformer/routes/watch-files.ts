import { resolve } from "node:path";

export type Watch = (fileNames: string[]) => void;

/** `node --watch` knows only the files that are loaded, and a schema also reads those that hold only types. */
export const tellWatcher: Watch = (fileNames) => {
  if (!process.env.WATCH_REPORT_DEPENDENCIES) return;
  process.send?.({ "watch:require": fileNames.map((each) => resolve(each)) });
};
