/** The parts of Standard Schema and Standard JSON Schema (standardschema.dev) that toolwright reads and offers. */

export interface SchemaIssue {
  readonly message: string;
  readonly path?: ReadonlyArray<PropertyKey | { readonly key: PropertyKey }> | undefined;
}

export type Validation<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly SchemaIssue[] };

type Converter = (options: { readonly target: string }) => Record<string, unknown>;

/** A schema of any library that follows Standard Schema, such as zod, valibot or ArkType. */
export interface StandardSchema<Output = unknown, Input = unknown> {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => Validation<Output> | Promise<Validation<Output>>;
    readonly jsonSchema?: { readonly input: Converter; readonly output: Converter };
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

/** A Standard Schema that also gives its JSON Schema, as draft 2020-12 or draft-07. */
export interface Schema<Output = unknown, Input = unknown> {
  readonly "~standard": StandardSchema<Output, Input>["~standard"] & {
    readonly jsonSchema: { readonly input: Converter; readonly output: Converter };
  };
}
