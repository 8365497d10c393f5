/** The files that `toolwright/register` has work for, known by their names alone. */
import { isInstalled } from "../source/packages.ts";

/** A file that Node cannot run as it is. */
export const isSource = (fileName: string): boolean =>
  /(?<!\.d)\.([cm]?ts|[jt]sx)$/.test(fileName) && !isInstalled(fileName);

/** A file that Node can run as it is, unless it has tools. */
export const isScript = (fileName: string): boolean => /\.[cm]?js$/.test(fileName) && !isInstalled(fileName);
