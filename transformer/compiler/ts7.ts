/** The port on the API of TypeScript 7, whose checker is a native program. */
import type * as Ast from "typescript-7/ast";
import type * as Sync from "typescript-7/sync";
import { asCompiler } from "./adapt.ts";
import { flagReader } from "./flags.ts";
import type { Compiler } from "./port.ts";
import { kindReader } from "./syntax.ts";
import { declaredTypeAt } from "./ts7-arguments.ts";
import { companionFinder, typeNamesIn } from "./ts7-names.ts";
import { createQueries, fetchAhead, remembered } from "./ts7-queries.ts";

/** The user's own `typescript/sync` and `typescript/ast`. */
export interface NativeModules {
  sync: typeof Sync;
  ast: Pick<typeof Ast, "SyntaxKind">;
}

export function createNativeCompiler({ sync, ast }: NativeModules, api: Sync.API, project: Sync.Project): Compiler {
  const { program, checker } = project;
  const flags = flagReader(sync);
  const queries = createQueries(api, checker);

  const isStandardLibrary = remembered(
    (path: string) => /\/lib\.[^/]*d\.ts$/.test(path) && !!program.getSourceFileMetadata(path)?.isDefaultLibrary,
  );
  const filesOf = remembered((symbol: Sync.Symbol | undefined) => symbol?.declarations.map(({ path }) => path) ?? []);
  const resolve = (handle: Sync.NodeHandle | undefined): Ast.Node | undefined => handle?.resolve(project);
  const declarationsOf = remembered((symbol: Sync.Symbol) =>
    symbol.declarations.flatMap((handle) => resolve(handle) ?? []),
  );
  const isAlias = (symbol: Sync.Symbol | undefined): symbol is Sync.Symbol =>
    !!symbol && (symbol.flags & sync.SymbolFlags.Alias) !== 0;
  const lookUp = (names: readonly Ast.Node[]): unknown =>
    queries.aliased.all(queries.symbolAt.all(names).filter(isAlias));
  const isLibrary = (symbol: Sync.Symbol | undefined): boolean => filesOf(symbol).some(isStandardLibrary);
  /** Whether a type's declarations show that it has no call or index signature. */
  const hasOnlyProperties = (symbol: Sync.Symbol | undefined): boolean => {
    const { InterfaceDeclaration, TypeLiteral, PropertySignature } = ast.SyntaxKind;
    const isPlain = ({ kind, heritageClauses, members }: Ast.InterfaceDeclaration): boolean =>
      [InterfaceDeclaration, TypeLiteral].includes(kind) &&
      !heritageClauses &&
      members.every((member) => member.kind === PropertySignature);
    const nodes = symbol && !isLibrary(symbol) ? declarationsOf(symbol) : [];
    return nodes.length > 0 && (nodes as Ast.InterfaceDeclaration[]).every(isPlain);
  };
  const companionsOf = companionFinder(ast.SyntaxKind);

  return asCompiler<{ node: Ast.Node; type: Sync.Type; symbol: Sync.Symbol }>({
    file: (fileName) => program.getSourceFile(fileName),
    importsOf: (fileName) =>
      queries.symbolAt
        .all([...(program.getSourceFile(fileName)?.imports ?? [])])
        .flatMap(filesOf)
        .map((path) => (path.includes("/node_modules/") ? path : (program.getSourceFile(path)?.fileName ?? path))),
    isStandardLibrary,
    kind: kindReader(ast.SyntaxKind),

    entityAt(name) {
      if (!queries.symbolAt.has(name)) lookUp([name, ...companionsOf(name)]);
      const found =
        name.parent.kind === ast.SyntaxKind.ShorthandPropertyAssignment
          ? checker.getShorthandAssignmentValueSymbol(name.parent)
          : queries.symbolAt.one(name);
      const symbol = isAlias(found) ? queries.aliased.one(found) : found;
      return symbol?.declarations.length ? symbol : undefined;
    },
    declarationsOf,
    filesOf,

    // This compiler puts JSDoc's types where TypeScript's own would stand.
    annotationsOf: (node) => node as object | undefined,
    typeAt: queries.typeAt.one,
    typeOf: queries.typeOf.one,
    expectedTypeAt: (node) =>
      declaredTypeAt(node, ast.SyntaxKind, queries) ?? checker.getContextualType(node as Ast.Expression),
    instanceTypeOf: (node) =>
      checker.getDeclaredTypeOfSymbol(queries.symbolOf.one(queries.typeAt.one(node)) as Sync.Symbol),

    typeKind(type) {
      const kind = flags.typeKind(type.flags);
      if (kind === "any" && (type as Sync.IntrinsicType).intrinsicName !== "any") return "unresolved";
      return kind === "object" && type.isTupleType() ? "tuple" : kind;
    },
    entityOf: queries.symbolOf.one,
    aliasOf: queries.aliasOf.one,
    literalOf: (type) => (type as Sync.LiteralType).value,
    partsOf: (type) => (type.isStringMappingType() ? [type.getTarget()] : queries.parts.one(type)),
    textsOf: (type) => (type as Sync.TemplateLiteralType).texts,
    typeArgumentsOf: (type) => (type.isTypeReference() ? queries.typeArguments.one(type) : []),
    elementsOf(tuple) {
      const target = (tuple as Sync.TupleTypeReference).getTarget();
      const types = queries.typeArguments.one(tuple);
      return target.elementFlags.map((element, index) => ({
        type: types[index] as Sync.Type,
        arity: flags.arity(element),
        label: resolve(target.labeledElementDeclarations?.[index]),
      }));
    },
    propertiesOf: remembered((type) => {
      const symbols = queries.properties.one(type);
      queries.typeOf.all(symbols);
      return symbols.map(flags.property);
    }),
    indexesOf: (type) => queries.indexes.one(type).map((info) => ({ key: info.keyType, value: info.valueType })),
    signaturesOf: remembered((type) =>
      queries.signatures.one(type).map((signature) => ({
        declaration: resolve(signature.declaration),
        parameters: queries.parameters.one(signature).map((entity) => ({ entity, type: queries.typeOf.one(entity) })),
        isReturnWritten: !!(resolve(signature.declaration) as Ast.FunctionDeclaration | undefined)?.type,
        awaitedType: () => queries.awaited.one(queries.returnType.one(signature)) ?? checker.getUnknownType(),
      })),
    ),
    constraintOf: (type) =>
      checker.getBaseConstraintOfType(type) ??
      (type.flags & sync.TypeFlags.TypeParameter ? checker.getUnknownType() : type),
    isConstructor: (type) => type.getConstructSignatures().length > 0,
    isAssignable: (source, target) => checker.isTypeAssignableTo(source, target),
    expect(find) {
      const { values, names } = find();
      fetchAhead(queries, values, { isLibrary, hasOnlyProperties });
      const listed = values.filter(({ kind }) => kind === ast.SyntaxKind.Identifier);
      const files = new Set(values.map((node) => node.getSourceFile()));
      const imports = [...files].flatMap((file) => [...file.imports]);
      lookUp([...names, ...listed, ...typeNamesIn(ast.SyntaxKind, values), ...imports]);
      queries.symbolOf.all(queries.typeAt.all(listed));
    },
  });
}
