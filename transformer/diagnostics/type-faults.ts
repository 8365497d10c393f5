import type { CatalogueEntry } from "./entry.ts";

/** Faults in a tool's signature. Codes 990200 to 990299. */
export const TYPE_FAULTS = {
  unsupportedType: {
    code: 990201,
    cause: '"{path}" of tool "{tool}" is {what}, which a model cannot send.',
    fix: "Give it a type that JSON can hold, or pass the value in the deps of a ToolContext.{suggestion}",
  },
  objectWithMethods: {
    code: 990202,
    cause: '"{path}" of tool "{tool}" is an object with {member}, and a model can send only data.',
    fix: "Take the data alone, as with Pick, or pass the object in the deps of a ToolContext.{suggestion}",
  },
  implicitAny: {
    code: 990203,
    cause: '"{path}" of tool "{tool}" has no type.',
    fix: 'Write its type, or "unknown" to accept any value.',
  },
  unresolvedName: {
    code: 990204,
    cause: 'Tool "{tool}" uses the type "{name}", which cannot be found.',
    fix: "Correct its name or the path that it is imported from.",
  },
  unresolvedType: {
    code: 990205,
    cause: 'The compiler cannot work out the type of "{path}" of tool "{tool}".',
    fix: "Mend the compiler's error in that type, or install the package that it comes from.",
  },
  openGeneric: {
    code: 990206,
    cause: '"{path}" of tool "{tool}" depends on a type parameter, so it has no one schema.',
    fix: "Use a concrete type, or give the type arguments where you list the tool: tool(fn<string>).{suggestion}",
  },
  overloads: {
    code: 990207,
    cause: 'Tool "{tool}" has overloads, and a tool has one schema.',
    fix: "Use one signature with optional or union parameters, or make a tool of each.",
  },
  badKey: {
    code: 990208,
    cause: 'Tool "{tool}" has the parameter "{name}", and the API takes only 1 to 64 ASCII letters, digits, _, . or -.',
    fix: "Rename it, or move it into a nested object.",
  },
  collidingNames: {
    code: 990209,
    cause: 'Two parameters of tool "{tool}" both give the property "{name}".',
    fix: "Rename one, or do not destructure it.",
  },
  unnamedParameter: {
    code: 990210,
    cause: 'A destructured parameter of tool "{tool}" is not a plain object, so its value has no name.',
    fix: "Give the parameter a name, and destructure it in the body.",
  },
  tooBig: {
    code: 990211,
    cause: '"{path}" of tool "{tool}" needs more than {schemas} schemas or {levels} levels of nesting.',
    fix: "Take only the part of the type that the tool uses.",
  },
  notStrict: {
    code: 990212,
    cause: 'Tool "{tool}" is strict, and strict mode cannot express {what} at "{path}".',
    fix: 'Change the type, or remove "strict": arguments are checked without it too.',
  },
  noTypeArgument: {
    code: 990213,
    cause: "schemaOf has no type argument.",
    fix: "Write schemaOf<YourType>().",
  },
  wrongDeps: {
    code: 990214,
    cause: 'Tool "{tool}" asks for deps that the Deps of this Agent do not supply.',
    fix: "Add them to the Agent's type argument, or narrow the tool's ToolContext.",
  },
  requiredLeftOut: {
    code: 990215,
    cause: '"{path}" of tool "{tool}" is required, and the option "{option}" leaves it out.',
    fix: 'Let the model send it, or give its value with the option "fixed".',
  },
  slowPattern: {
    code: 990216,
    cause:
      'The pattern for "{path}" of tool "{tool}" can take exponential time, as a repeated group can match one text in many ways.',
    fix: "Make each repeat begin or end with something that the rest of it cannot match, as in \\w+( \\w+)*.",
  },
  largeSchema: {
    code: 990217,
    cause: 'The schema of tool "{tool}" is {size}, and is sent with every request. Its heaviest paths are {paths}.',
    fix: 'Keep what the model needs with the option "pick", or leave out the rest with "omit".',
    warning: true,
  },
  collapsedType: {
    code: 990218,
    cause:
      '"{path}" of tool "{tool}" accepts any keys, as a utility type was applied to "any" or to a type with an index signature.',
    fix: 'Name the properties with Pick, or use the whole type with the option "omit".',
    warning: true,
  },
  lostRules: {
    code: 990219,
    cause: 'Tool "{tool}" takes a type inferred from a zod schema, and a type cannot carry its rules: {rules}.',
    fix: "Give the schema itself as the input of defineTool, or write the rules as tags.",
    warning: true,
  },
  indexConflict: {
    code: 990220,
    cause: '"{path}" of tool "{tool}" has a type that the index signature of its object does not allow.',
    fix: "Add its type to the index signature, or move the other keys into a property of their own.{suggestion}",
  },
} as const satisfies Record<string, CatalogueEntry>;
