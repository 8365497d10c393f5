import type { CatalogueEntry } from "./entry.ts";

/** Faults in doc comments. Codes 990100 to 990199. */
export const DOC_FAULTS = {
  undocumentedParameter: {
    code: 990101,
    cause: 'Parameter "{name}" of tool "{tool}" has no description.',
    fix: 'Add "{example}" to the doc comment, or put a /** comment */ before "{name}".',
  },
  noDescription: {
    code: 990102,
    cause: 'Tool "{tool}" has no description.',
    fix: 'Begin its /** doc comment */ with a sentence that says what it does, or give the "description" option.',
  },
  unknownParameter: {
    code: 990103,
    cause: 'The doc comment of tool "{tool}" describes "{name}", which is not one of its parameters.{suggestion}',
    fix: "Rename or remove the entry.",
  },
  unknownParameterWarning: {
    code: 990104,
    cause: 'The doc comment of tool "{tool}" describes "{name}", which the model will never see.{suggestion}',
    fix: "Rename or remove the entry.",
    warning: true,
  },
  badTag: {
    code: 990105,
    cause: '@{tag} cannot apply to "{path}" of tool "{tool}": {why}.',
    fix: "Correct or remove the tag.",
  },
  strayConstraint: {
    code: 990106,
    cause: '@{tag} in the doc comment of tool "{tool}" belongs to no parameter, so nothing would enforce it.',
    fix: "Move it into the parameter's entry, or into a /** comment */ before the parameter.",
  },
} as const satisfies Record<string, CatalogueEntry>;
