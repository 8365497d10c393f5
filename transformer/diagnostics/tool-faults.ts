import type { CatalogueEntry } from "./entry.ts";

/** Faults in how tools are marked and listed. Codes 990300 to 990399; 990319 is no longer used. */
export const TOOL_FAULTS = {
  badOption: { code: 990301, cause: "Bad tool option:", fix: "{message}" },
  unreadableOptions: {
    code: 990302,
    cause: "The options of this @tool do not parse: {why}.",
    fix: "Write one @tool({ option: value }) with literals only. For a function or a variable, use tool(fn, options).",
  },
  miscasedTag: { code: 990303, cause: '"@{name}" marks nothing.', fix: 'Write exactly "@tool", in lower case.' },
  tagInPlainComment: {
    code: 990304,
    cause: "@tool counts only in a doc comment.",
    fix: "Move it into the /** comment */ directly above the function, or remove it.",
  },
  misplacedTag: {
    code: 990305,
    cause: "This @tool is not on a function, a const function, a public method or a class.",
    fix: "Move it into the comment directly above one, or remove it.",
  },
  tagOnAlias: {
    code: 990306,
    cause: '"{name}" is only another name for a function, so its @tool would change the original.',
    fix: "Remove the tag, and give the options in tool(fn, options).",
  },
  badName: {
    code: 990307,
    cause: 'The tool name "{name}" is not 1 to 64 ASCII letters, digits, _ or -.',
    fix: 'Rename the function, or give the "name" option.',
  },
  unnamedTool: {
    code: 990308,
    cause: "This tool has no name.",
    fix: 'Name the function, or use tool(fn, { name: "..." }).',
  },
  lostPause: {
    code: 990309,
    cause: 'Tool "{tool}" {relation} "{original}", which pauses, and would run without that pause.',
    fix: 'Restate "{option}" in its options. Set it to false if no pause is meant.',
  },
  mixedClass: {
    code: 990310,
    cause: '"{kit}" has methods with @tool and public methods without: {names}.',
    fix: "Choose with tool(instance, { include: [...] }), or put @tool on the class to expose them all.",
  },
  foreignClass: {
    code: 990311,
    cause: '"{kit}" is declared in another package or a declaration file, and has no tools of its own.',
    fix: "Name the methods to expose: tool(instance, { include: [...] }), or { methods: {...} } to give each its options.",
  },
  noMethods: {
    code: 990312,
    cause: '"{kit}" has no public method to expose.',
    fix: "Pass a function, or an object with documented methods.",
  },
  unknownMethod: {
    code: 990313,
    cause: '"{option}" names "{name}", which is not a public method of "{kit}".{suggestion}',
    fix: "Correct or remove the name.",
  },
  indirectValue: {
    code: 990314,
    cause: '"{name}" is not marked, and reaches this list through a value that the build cannot follow.',
    fix: "Put @tool in its doc comment, write it directly in the list, or wrap it in tool(...) where it is named.",
  },
  unboundMethod: {
    code: 990315,
    cause: 'The method "{name}" would lose its object.',
    fix: 'Write tool(instance, { include: ["{name}"] }).',
  },
  classAsTool: {
    code: 990316,
    cause: '"{name}" is a class, and tools belong to an instance.',
    fix: "Write new {name}(...).",
  },
  toolInsideObject: {
    code: 990317,
    cause: '"{name}" is already a tool, and would lose its options as a method of "{kit}".',
    fix: 'List it directly, and leave it out of the object with "exclude".',
  },
  unknownField: {
    code: 990318,
    cause: '"userInputFields" names "{name}", which is not a parameter of tool "{tool}".{suggestion}',
    fix: "Correct or remove the name.",
  },
  looseOption: {
    code: 990320,
    cause: '"{text}" in the comment of tool "{tool}" sets no option.',
    fix: "Write it as @tool({ option: value }), or put it in backticks if it is only prose.",
  },
  unknownArgument: {
    code: 990321,
    cause: '"{option}" reads the argument "{name}", which tool "{tool}" does not have.{suggestion}',
    fix: "Read one that it has: {names}.",
  },
  unknownPath: {
    code: 990322,
    cause: '"{option}" names "{path}", which is not a property of tool "{tool}".{suggestion}',
    fix: "Correct or remove the path. A path begins with one of: {names}.",
  },
  computedPaths: {
    code: 990323,
    cause: 'The build cannot read the paths of "{option}", which change the schema.',
    fix: "Write them out here, or in a const that holds only literals.",
  },
  badFixedValue: {
    code: 990324,
    cause: '"fixed" cannot set "{path}" of tool "{tool}": {why}.',
    fix: "Correct it, or wrap the function in one of your own.",
  },
  packageParameter: {
    code: 990325,
    cause: 'Tool "{tool}" needs "{path}", which is {what}, and a model cannot send that.',
    fix: 'Give the value of "{fixable}" in the option "fixed", or wrap the function in one of your own.',
  },
  packageTooBig: {
    code: 990326,
    cause: 'The input of tool "{tool}" is too large to describe.',
    fix: 'Name the properties that the model needs with the option pick: ["{under}name"].',
  },
  requiredCredential: {
    code: 990327,
    cause: 'Tool "{tool}" needs "{path}", which may carry a credential or redirect the request.',
    fix: 'Give the value of "{path}" in the option "fixed". If the model is to send it, name it in "pick".',
  },
  undescribedInPackage: {
    code: 990328,
    cause: 'The package gives no description for these parameters of tool "{tool}": {names}.',
    fix: 'Where a name does not say enough, add one with the option "describe".',
    warning: true,
  },
  unreadableSource: {
    code: 990329,
    cause: 'The type of "{name}" shows no parameters and no methods, so the build cannot make a tool of it.',
    fix: 'Call it from a documented function of your own, and use that. If it is a tool already, add "as ToolFunction" or "as ToolGroup".',
  },
  promiseAsTool: {
    code: 990330,
    cause: '"{name}" is a promise, and not the function or the object that it will give.',
    fix: 'Put "await" before it.',
  },
  internal: {
    code: 990399,
    cause: "toolwright could not read this code: {message}.",
    fix: "Mend the compiler's own errors here. If there are none, please report this as a bug.",
  },
} as const satisfies Record<string, CatalogueEntry>;
