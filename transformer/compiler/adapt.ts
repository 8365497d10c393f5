import type { Compiler, Entity, Type } from "./port.ts";
import type { SourceFile, Syntax } from "./syntax.ts";

/** The classes of one compiler API that stand behind the port's opaque types. */
interface Natives {
  node: unknown;
  type: unknown;
  symbol: unknown;
}

type Native<Value, N extends Natives> = Value extends SourceFile | Syntax
  ? N["node"]
  : Value extends Type
    ? N["type"]
    : Value extends Entity
      ? N["symbol"]
      : Value extends (...args: infer Args) => infer Result
        ? (...args: Native<Args, N>) => Native<Result, N>
        : Value extends { entity: Entity; unnamed: boolean }
          ? Value
          : Value extends object
            ? { [Key in keyof Value]: Native<Value[Key], N> }
            : Value;

/** The port, spelt in one API's own types, so that an adapter is type-checked and needs no casts. */
export type Adapter<N extends Natives> = Omit<Native<Compiler, N>, "kind"> & Pick<Compiler, "kind">;

export const asCompiler = <N extends Natives>(adapter: Adapter<N>): Compiler => adapter as unknown as Compiler;
