import type { CatalogueEntry } from "./entry.ts";

/** Faults in a project's set-up. Codes 990400 to 990499. */
export const SETUP_FAULTS = {
  noStrictNullChecks: {
    code: 990401,
    cause: 'Tools need "strictNullChecks": without it the compiler drops null and undefined from every type.',
    fix: 'Set "strict": true or "strictNullChecks": true in tsconfig.json.',
  },
} as const satisfies Record<string, CatalogueEntry>;
