import type { CatalogueEntry } from "./entry.ts";

/** Faults in a project's set-up. Codes 990400 to 990499. */
export const SETUP_FAULTS = {
  noTransformProgram: {
    code: 990402,
    cause: 'The "toolwright/transformer" entry in tsconfig.json is not a program transformer, so no tool is compiled.',
    fix: 'Add "transformProgram": true to it.',
  },
  badEntryOption: {
    code: 990403,
    cause: 'The "toolwright/transformer" entry in tsconfig.json has a bad option.',
    fix: "{problem}",
  },
  unsupportedCompiler: {
    code: 990404,
    cause: "toolwright works with TypeScript 5.9, 6, and 7.1 or later, and this project has {version}.",
    fix: 'Run "npm install --save-dev typescript@latest", or typescript@6 if you use ts-patch.',
  },
  noCompiler: {
    code: 990405,
    cause: "toolwright reads types with your own TypeScript, and none is installed for {folder}.",
    fix: 'Run "npm install --save-dev typescript".',
  },
  noConfig: {
    code: 990406,
    cause: "There is no tsconfig.json or jsconfig.json at or above {path}.",
    fix: 'Run "npx toolwright init" in the folder of your project.',
  },
  outsideProject: {
    code: 990407,
    cause: "This file has tools, and is not part of {config}, so its types cannot be read.",
    fix: 'Add it to "include" there.',
  },
  changedBeforeUs: {
    code: 990408,
    cause: "The bundler's text of this file is not the text on disk, so its tools cannot be compiled.",
    fix: "Let toolwright run before every other plugin or loader that reads or changes TypeScript. @rollup/plugin-typescript always runs first: use rollup-plugin-esbuild in its place.",
  },
  transpileOnly: {
    code: 990409,
    cause: "This file has tools, and is being compiled on its own, with no types.",
    fix: 'Turn off "transpileOnly" or "isolatedModules" in the tool that compiles it, or use a toolwright bundler plugin.',
  },
  referenceDropsComments: {
    code: 990410,
    cause:
      'These tools import from {config}, whose "removeComments" strips descriptions and constraints from its types.',
    fix: 'Set "removeComments": false there, or build with "toolwright build", which reads its sources.',
  },
  missingConfig: {
    code: 990411,
    cause: "The project file {path} does not exist.",
    fix: 'Correct the path in "references", "--project" or the "tsconfig" option.',
  },
  badPluginOption: {
    code: 990412,
    cause: 'The toolwright plugin has no option "{option}".{suggestion}',
    fix: 'Options for tools belong in the "toolwright/transformer" entry of tsconfig.json.',
  },
  unsupportedNode: {
    code: 990413,
    cause: "TypeScript 7 can be loaded only by a Node that can require an ES module, and Node {version} here cannot.",
    fix: "Use Node 20.19, or 22.12 or later, without --no-experimental-require-module.",
  },
  nativeCompilerOnBun: {
    code: 990414,
    cause: "Bun cannot load TypeScript 7, so toolwright needs Node to read your types.",
    fix: 'Put Node on the PATH and run the command without "--bun", or run "bun add --dev typescript@6".',
  },
  faultyTools: {
    code: 990415,
    cause: "Some tools could not be compiled.",
    fix: "Mend the errors that are printed above.",
  },
  loadedByOther: {
    code: 990416,
    cause: "Another esbuild plugin has loaded this file before toolwright could, so its tools are not compiled.",
    fix: 'Put toolwright() first among the plugins. With "emitDecoratorMetadata" and @swc/core, tsup puts SWC before them all: turn that option off, or build with tsdown or "toolwright build".',
  },
  inComponent: {
    code: 990417,
    cause: "Tools in a component file are not compiled.",
    fix: "Move them to a .ts or .js file, and import them here.",
    warning: true,
  },
  scriptOutsideProject: {
    code: 990418,
    cause: "This file seems to have tools, and no project includes it, so they are not compiled.",
    fix: 'Include it in a jsconfig.json, or in a tsconfig.json with "allowJs".',
    warning: true,
  },
} as const satisfies Record<string, CatalogueEntry>;
