/** The projects that one build touches, each opened once. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { diagnose } from "../diagnostics/catalogue.ts";
import { filesAbove } from "./files.ts";
import { Project } from "./project.ts";
import { NOWHERE, setupError, shortPath } from "./report.ts";
import { configFileAt } from "./settings.ts";

export class Workspace {
  readonly #projects = new Map<string, Project>();
  readonly #configFile: string | undefined;

  /** With no `tsconfig`, a file or folder belongs to the nearest tsconfig.json above it. */
  constructor(tsconfig?: string) {
    this.#configFile = tsconfig === undefined ? undefined : configFileAt(tsconfig);
  }

  /** The tsconfig files that can own what is in `folder`, nearest first. */
  configsFor(folder: string): string[] {
    return this.#configFile ? [this.#configFile] : filesAbove(folder, "tsconfig.json");
  }

  /** The project of `configFile` and all that it refers to, each after those that it needs. */
  withReferences(configFile: string, seen = new Set<string>()): Project[] {
    if (seen.has(configFile)) return [];
    seen.add(configFile);
    const project = this.#open(configFile);
    return [...project.settings.references.flatMap((path) => this.withReferences(configFileAt(path), seen)), project];
  }

  /** The project that lists `fileName`. This loads no program. */
  listing(fileName: string): Project | undefined {
    return this.#find(fileName, ({ settings }) => settings.rootFiles.includes(fileName));
  }

  /** The project that lists `fileName`, or else one that reaches it through imports. */
  owner(fileName: string): Project | undefined {
    return this.listing(fileName) ?? this.#find(fileName, ({ loaded }) => loaded.program.ownFiles.includes(fileName));
  }

  refresh(): void {
    for (const project of this.#projects.values()) project.refresh();
  }

  #find(fileName: string, owns: (project: Project) => boolean): Project | undefined {
    for (const configFile of this.configsFor(dirname(fileName))) {
      const project = this.#open(configFile);
      const found = owns(project) ? project : this.withReferences(configFile).find(owns);
      if (found) return found;
    }
    return [...this.#projects.values()].find(owns);
  }

  #open(configFile: string): Project {
    if (!existsSync(configFile)) throw setupError(diagnose("missingConfig", NOWHERE, { path: shortPath(configFile) }));
    const project = this.#projects.get(configFile) ?? new Project(configFile);
    this.#projects.set(configFile, project);
    return project;
  }
}
