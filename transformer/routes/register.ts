/** `node --import toolwright/register app.ts`. Once this module has run, `import()` loads TypeScript files too. */
import { register } from "node:module";

process.setSourceMapsEnabled(true);
register("./register-hooks.js", import.meta.url);
