/** The projects that one build touches, each opened once. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { diagnose } from "../diagnostics/catalogue.ts";
import { filesAbove, fullPath, isJavaScript } from "./files.ts";
import { Project } from "./project.ts";
import { NOWHERE, setupError, shortPath } from "./report.ts";
import { allowsJs, CONFIG_NAMES, configFileAt } from "./settings.ts";

/** `refreshIfDue` spends at most one part in this many of the time on looking at the disk. */
const REFRESH_SHARE = 20;

export class Workspace {
  readonly #projects = new Map<string, Project>();
  readonly #configFile: string | undefined;
  #refreshDueAt = 0;
  readonly #handedOver = new Set<string>();

  /** With no `tsconfig`, a file or folder belongs to the nearest tsconfig.json or jsconfig.json above it. */
  constructor(tsconfig?: string) {
    this.#configFile = tsconfig === undefined ? undefined : configFileAt(tsconfig);
  }

  /** The config files that can own what is in `folder`, nearest first. */
  configsFor(folder: string): string[] {
    return this.#configFile ? [this.#configFile] : filesAbove(folder, ...CONFIG_NAMES);
  }

  /** The project of `configFile` and all that it refers to, each after those that it needs. */
  withReferences(configFile: string, seen = new Set<string>()): Project[] {
    if (seen.has(configFile)) return [];
    seen.add(configFile);
    const project = this.#open(configFile);
    return [...project.settings.references.flatMap((reference) => this.withReferences(reference, seen)), project];
  }

  /** The project that lists `fileName`, a path with its links followed. This loads no program. */
  listing(fileName: string): Project | undefined {
    return this.#find(fileName, (project) => project.lists(fileName));
  }

  /** For a file that may hold tools: the project that lists it, or else one that reaches it through imports. */
  owner(fileName: string): Project | undefined {
    const mayReach = ({ settings }: Project): boolean => !isJavaScript(fileName) || allowsJs(settings.options);
    return this.listing(fileName) ?? this.#find(fileName, (each) => mayReach(each) && fileName in each.tools.names);
  }

  refresh(): void {
    const start = performance.now();
    for (const project of this.#projects.values()) project.refresh();
    const end = performance.now();
    this.#refreshDueAt = end + Math.min((end - start) * REFRESH_SHARE, 1000);
  }

  get isDue(): boolean {
    return performance.now() >= this.#refreshDueAt;
  }

  /** For a host that does not say when a build starts. */
  refreshIfDue(): void {
    if (this.isDue) this.refresh();
  }

  /** Makes the next `refreshIfDue` look at the disk. */
  expire(): void {
    this.#refreshDueAt = 0;
  }

  /** For a host that hands over each file once a build, so that a second time shows that another has started. */
  expireIfRepeated(fileName: string): void {
    if (this.#handedOver.has(fileName)) {
      this.#handedOver.clear();
      this.expire();
    }
    this.#handedOver.add(fileName);
  }

  #find(fileName: string, owns: (project: Project) => boolean): Project | undefined {
    // A link can bring a file into a project from anywhere, so the one that we were started in is asked too.
    const configFiles = new Set([...this.configsFor(dirname(fileName)), ...this.configsFor(fullPath(".")).slice(0, 1)]);
    for (const configFile of configFiles) {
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
