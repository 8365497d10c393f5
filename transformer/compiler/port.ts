/** All that analysis may ask of a compiler. One `Compiler` serves one unchanging program. */
import type { SourceFile, Syntax, SyntaxKind } from "./syntax.ts";

declare const opaque: unique symbol;

/** Equal types are the same object. */
export interface Type {
  readonly [opaque]: "type";
}

/** A compiler symbol: a named thing with declarations. */
export interface Entity {
  readonly [opaque]: "entity";
  readonly name: string;
}

export type TypeKind =
  | "any"
  | "unknown"
  | "unresolved"
  | "never"
  | "undefined"
  | "null"
  | "string"
  | "number"
  | "bigint"
  | "symbol"
  | "literal"
  | "template"
  /** `Uppercase<string>` and its like. */
  | "casing"
  | "union"
  | "intersection"
  | "tuple"
  | "object"
  /** The keyword `object`. */
  | "anyObject"
  | "computedEnum"
  /** A type parameter, or a type that waits for one. */
  | "generic";

export type LiteralValue = string | number | boolean | bigint;

export interface Property {
  entity: Entity;
  optional: boolean;
  /** Keyed by a symbol or `#private`, so that JSON cannot hold it. */
  unnamed: boolean;
}

export interface TupleElement {
  type: Type;
  arity: "required" | "optional" | "rest";
  /** The parameter or named member that the element came from. */
  label: Syntax | undefined;
}

export interface Signature {
  declaration: Syntax | undefined;
  /** Without `this`. */
  parameters: { entity: Entity; type: Type }[];
  isReturnWritten: boolean;
  /** The return type, without its promises. */
  awaitedType(): Type;
}

export interface Compiler {
  file(fileName: string): SourceFile | undefined;
  /** The files that a file's imports and re-exports resolve to. */
  importsOf(fileName: string): string[];
  isStandardLibrary(fileName: string): boolean;
  kind(node: Syntax | undefined): SyntaxKind;

  /** What a name refers to, through every import. `undefined` when that does not exist. */
  entityAt(name: Syntax): Entity | undefined;
  declarationsOf(entity: Entity): readonly Syntax[];
  /** Cheaper than `declarationsOf`, as it needs no syntax tree. Letter case may differ from the file's name. */
  filesOf(entity: Entity): readonly string[];

  /** What is written of a declaration's type. In JavaScript that stands in JSDoc tags, and not in the declaration. */
  annotationsOf(
    declaration: Syntax | undefined,
  ): { type?: Syntax; typeParameters?: readonly Syntax[]; questionToken?: unknown } | undefined;
  typeAt(node: Syntax): Type;
  typeOf(entity: Entity): Type;
  /** The type that the place where `expression` stands asks for. It may leave a call's type parameters open. */
  expectedTypeAt(expression: Syntax): Type | undefined;
  instanceTypeOf(classNode: Syntax): Type;

  typeKind(type: Type): TypeKind;
  entityOf(type: Type): Entity | undefined;
  /** The alias that a type was declared with, where the checker has kept it. */
  aliasOf(type: Type): Entity | undefined;
  literalOf(type: Type): LiteralValue;
  /** The members of a union or intersection, in no useful order; the holes of a template; the operand of a casing. */
  partsOf(type: Type): readonly Type[];
  /** The text around the holes of a template. */
  textsOf(type: Type): readonly string[];
  typeArgumentsOf(type: Type): readonly Type[];
  elementsOf(tuple: Type): readonly TupleElement[];
  /** In no useful order. */
  propertiesOf(type: Type): readonly Property[];
  indexesOf(type: Type): readonly { key: Type; value: Type }[];
  signaturesOf(type: Type): readonly Signature[];
  /** The widest type that a generic one can be: `unknown` if nothing constrains it, itself if that is not known. */
  constraintOf(type: Type): Type;
  isConstructor(type: Type): boolean;
  isAssignable(source: Type, target: Type): boolean;

  /**
   * Says that the signatures of `values` or of their methods, the types below them and the entities at `names` will be
   * asked for. It changes no answer. A compiler in another process calls `find`, and fetches them in a few round trips.
   */
  expect(find: () => { values: readonly Syntax[]; names: readonly Syntax[] }): void;
}
