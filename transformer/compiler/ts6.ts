/** The port on the JavaScript compiler API of TypeScript 5.9 and 6. */
import type TS from "typescript";
import { asCompiler } from "./adapt.ts";
import { flagReader } from "./flags.ts";
import type { Compiler } from "./port.ts";
import { kindReader } from "./syntax.ts";

const intrinsicName = (type: TS.Type): string | undefined => (type as { intrinsicName?: string }).intrinsicName;

export function createJsCompiler(ts: typeof TS, program: TS.Program): Compiler {
  const checker = (): TS.TypeChecker => program.getTypeChecker();
  const flags = flagReader(ts);
  const isLibrary = (file: TS.SourceFile): boolean => program.isSourceFileDefaultLibrary(file);
  const libraries = new Set(program.getSourceFiles().flatMap((file) => (isLibrary(file) ? file.fileName : [])));
  const isReference = (type: TS.Type): type is TS.TypeReference =>
    ((type as TS.ObjectType).objectFlags & ts.ObjectFlags.Reference) !== 0;
  const hasReturnType = (node: TS.Signature["declaration"]): boolean =>
    !!node && (!!node.type || ((node.flags & ts.NodeFlags.JavaScriptFile) !== 0 && !!ts.getJSDocReturnType(node)));

  return asCompiler<{ node: TS.Node; type: TS.Type; symbol: TS.Symbol }>({
    file(fileName) {
      checker(); // Binding is what links nodes to their parents.
      return program.getSourceFile(fileName);
    },
    importsOf(fileName) {
      const { imports = [] } = (program.getSourceFile(fileName) ?? {}) as { imports?: TS.Node[] };
      const modules = imports.flatMap((specifier) => checker().getSymbolAtLocation(specifier)?.declarations ?? []);
      return modules.map((module) => module.getSourceFile().fileName);
    },
    isStandardLibrary: (fileName) => libraries.has(fileName),
    kind: kindReader(ts.SyntaxKind),

    entityAt(name) {
      const found = ts.isShorthandPropertyAssignment(name.parent)
        ? checker().getShorthandAssignmentValueSymbol(name.parent)
        : checker().getSymbolAtLocation(name);
      const symbol = found && found.flags & ts.SymbolFlags.Alias ? checker().getAliasedSymbol(found) : found;
      return symbol?.declarations?.length ? symbol : undefined;
    },
    declarationsOf: (symbol) => symbol.declarations ?? [],
    filesOf: (symbol) => symbol.declarations?.map((node) => node.getSourceFile().fileName) ?? [],

    annotationsOf(node) {
      if (!node || !(node.flags & ts.NodeFlags.JavaScriptFile)) return node as object | undefined;
      const type = (node as TS.JSDocPropertyTag).typeExpression ?? ts.getJSDocType(node);
      return {
        type: type && ts.isJSDocTypeExpression(type) ? type.type : type,
        typeParameters: ts.getEffectiveTypeParameterDeclarations(node as TS.JSDocTypedefTag),
        questionToken: ts.isParameter(node) && ts.getJSDocParameterTags(node).find((tag) => tag.isBracketed),
      };
    },
    typeAt: (node) => checker().getTypeAtLocation(node),
    typeOf: (symbol) => checker().getTypeOfSymbol(symbol),
    expectedTypeAt: (node) => checker().getContextualType(node as TS.Expression),
    instanceTypeOf: (node) => checker().getDeclaredTypeOfSymbol(checker().getTypeAtLocation(node).symbol),

    typeKind(type) {
      const kind = flags.typeKind(type.flags);
      if (kind === "any" && intrinsicName(type) !== "any") return "unresolved";
      return kind === "object" && checker().isTupleType(type) ? "tuple" : kind;
    },
    entityOf: (type) => type.getSymbol(),
    aliasOf: (type) => type.aliasSymbol,
    literalOf(type) {
      const { value } = type as TS.LiteralType;
      if (typeof value === "object") return BigInt(`${value.negative ? "-" : ""}${value.base10Value}`);
      return value ?? intrinsicName(type) === "true";
    },
    partsOf: (type) => (type as TS.UnionType).types ?? [(type as TS.StringMappingType).type],
    textsOf: (type) => (type as TS.TemplateLiteralType).texts,
    typeArgumentsOf: (type) => (isReference(type) ? checker().getTypeArguments(type) : []),
    elementsOf(tuple) {
      const { target } = tuple as TS.TupleTypeReference;
      const types = checker().getTypeArguments(tuple as TS.TypeReference);
      return target.elementFlags.map((element, index) => ({
        type: types[index] as TS.Type,
        arity: flags.arity(element),
        label: target.labeledElementDeclarations?.[index],
      }));
    },
    propertiesOf: (type) => checker().getPropertiesOfType(type).map(flags.property),
    indexesOf: (type) =>
      checker()
        .getIndexInfosOfType(type)
        .map((info) => ({ key: info.keyType, value: info.type })),
    signaturesOf: (type) =>
      type.getCallSignatures().map((signature) => ({
        declaration: signature.declaration,
        parameters: signature.parameters.map((entity) => ({ entity, type: checker().getTypeOfSymbol(entity) })),
        isReturnWritten: hasReturnType(signature.declaration),
        awaitedType: () => checker().getAwaitedType(signature.getReturnType()) ?? checker().getUnknownType(),
      })),
    constraintOf: (type) =>
      checker().getBaseConstraintOfType(type) ??
      (type.flags & ts.TypeFlags.TypeParameter ? checker().getUnknownType() : type),
    isConstructor: (type) => type.getConstructSignatures().length > 0,
    isAssignable: (source, target) => checker().isTypeAssignableTo(source, target),
    expect() {},
  });
}
