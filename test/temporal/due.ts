/** The only file here that toolwright's build reads, so that it need not load Temporal's types. */
import { schemaOf } from "toolwright";

export const due = schemaOf<{ due: Date }>();
