/**
 * The questions that TypeScript 7 answers from another process. Each is remembered, and can be asked for many subjects
 * in one round trip.
 */
import type { Node } from "typescript-7/ast";
import type * as Sync from "typescript-7/sync";

type Request<Answer> = Sync.APIRequestGenerator<Answer>;

/** `read`, run once for each subject. */
export function remembered<Subject, Answer>(read: (subject: Subject) => Answer): (subject: Subject) => Answer {
  const answers = new Map<Subject, Answer>();
  return (subject) => {
    const known = answers.get(subject);
    if (known !== undefined || answers.has(subject)) return known as Answer;
    const answer = read(subject);
    answers.set(subject, answer);
    return answer;
  };
}

class Query<Subject, Answer> {
  readonly #answers = new Map<Subject, Answer>();
  readonly #ask: (subjects: Subject[]) => readonly Answer[];

  constructor(ask: (subjects: Subject[]) => readonly Answer[]) {
    this.#ask = ask;
  }

  all(subjects: readonly Subject[]): Answer[] {
    const missing = [...new Set(subjects.filter((subject) => !this.#answers.has(subject)))];
    if (missing.length > 0) {
      for (const [index, answer] of this.#ask(missing).entries()) this.#answers.set(missing[index] as Subject, answer);
    }
    return subjects.map((subject) => this.#answers.get(subject) as Answer);
  }

  /** Records an answer that is known without asking. */
  settle(subject: Subject, answer: Answer): void {
    this.#answers.set(subject, answer);
  }

  has(subject: Subject): boolean {
    return this.#answers.has(subject);
  }

  readonly one = (subject: Subject): Answer => this.#answers.get(subject) ?? (this.all([subject])[0] as Answer);
}

export interface Queries {
  typeAt: Query<Node, Sync.Type>;
  symbolAt: Query<Node, Sync.Symbol | undefined>;
  aliased: Query<Sync.Symbol, Sync.Symbol>;
  typeOf: Query<Sync.Symbol, Sync.Type>;
  symbolOf: Query<Sync.Type, Sync.Symbol | undefined>;
  aliasOf: Query<Sync.Type, Sync.Symbol | undefined>;
  awaited: Query<Sync.Type, Sync.Type | undefined>;
  returnType: Query<Sync.Signature, Sync.Type>;
  parts: Query<Sync.Type, readonly Sync.Type[]>;
  typeArguments: Query<Sync.Type, readonly Sync.Type[]>;
  properties: Query<Sync.Type, readonly Sync.Symbol[]>;
  indexes: Query<Sync.Type, readonly Sync.IndexInfo[]>;
  signatures: Query<Sync.Type, readonly Sync.Signature[]>;
  parameters: Query<Sync.Signature, readonly Sync.Symbol[]>;
}

/** Arguments to one call, kept well under what a call stack holds. */
const BATCH_SIZE = 10_000;

export function createQueries(api: Sync.API, checker: Sync.Checker): Queries {
  const batched = <Subject, Answer>(request: (subject: Subject) => Request<Answer>): Query<Subject, Answer> =>
    new Query((subjects) =>
      Array.from({ length: Math.ceil(subjects.length / BATCH_SIZE) }, (_, index) =>
        subjects.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
      ).flatMap((batch) => api.batch(...batch.map(request)) as Answer[]),
    );
  // Every array has the one symbol `Array`, whose long list of declarations would be sent again for each.
  const declaredTypeOf = (type: Sync.Type): Sync.Type => (type.isTypeReference() ? type.getTarget() : type);
  const declaredSymbols = batched((type: Sync.Type) => type.getSymbol.gen());
  return {
    typeAt: new Query((nodes) => checker.getTypeAtLocation(nodes)),
    symbolAt: new Query((nodes) => checker.getSymbolAtLocation(nodes)),
    aliased: batched((symbol) => checker.getAliasedSymbol.gen(symbol)),
    typeOf: new Query((symbols) => checker.getTypeOfSymbol(symbols)),
    symbolOf: new Query((types) => declaredSymbols.all(types.map(declaredTypeOf))),
    aliasOf: new Query((types) => types.map((type) => type.getAliasSymbol())),
    awaited: batched((type) => checker.getAwaitedType.gen(type)),
    returnType: batched((signature) => signature.getReturnType.gen()),
    parts: batched((type) => (type as Sync.UnionType).getTypes.gen()),
    typeArguments: batched((type) => checker.getTypeArguments.gen(type as Sync.TypeReference)),
    properties: batched((type) => type.getProperties.gen()),
    indexes: batched((type) => type.getIndexInfos.gen()),
    signatures: batched((type) => type.getCallSignatures.gen()),
    parameters: batched((signature) => signature.getParameters.gen()),
  };
}

/** Types can be endless, and what is not fetched ahead is still fetched when asked for. */
const LEVELS_AHEAD = 8;
const TYPES_AHEAD_PER_FUNCTION = 400;

/** Fetches the parameter and return types of `values`, or of their methods, and the types inside, one level at a time. */
export function fetchAhead(
  queries: Queries,
  values: readonly Node[],
  {
    isLibrary,
    hasOnlyProperties,
  }: Record<"isLibrary" | "hasOnlyProperties", (symbol: Sync.Symbol | undefined) => boolean>,
): void {
  const types = queries.typeAt.all(values).filter((type) => type.isObjectType());
  const own = queries.signatures.all(types);
  const instances = types.filter((_, at) => own[at]?.length === 0);
  const members = queries.properties.all(instances).flat();
  const methods = queries.typeOf.all(members.filter((member) => !isLibrary(member)));
  const files = new Set(values.map((node) => node.getSourceFile()));
  // A list that only names a marked function of another file never looks inside its parameters' types.
  const isMarkedElsewhere = ({ declaration }: Sync.Signature): boolean => {
    const node = declaration?.resolve();
    if (!node || files.has(node.getSourceFile())) return false;
    return node.getSourceFile().text.slice(node.pos, node.getStart()).includes("@tool");
  };
  const all = [...own, ...queries.signatures.all(methods)].flat();
  queries.typeOf.all(queries.parameters.all(all).flat());
  const signatures = all.filter((each) => !isMarkedElsewhere(each));
  const results = queries.awaited.all(queries.returnType.all(signatures)).flatMap((type) => type ?? []);
  let level: readonly Sync.Type[] = [...queries.typeOf.all(queries.parameters.all(signatures).flat()), ...results];
  const seen = new Set<Sync.Type>();
  for (let depth = 0; depth < LEVELS_AHEAD && seen.size < signatures.length * TYPES_AHEAD_PER_FUNCTION; depth++) {
    const fresh = level.filter((type) => !seen.has(type) && seen.add(type));
    const objects = fresh.filter((type) => type.isObjectType());
    const symbols = queries.symbolOf.all(objects);
    const isContainer = objects.map(
      (type, at) => type.isTupleType() || (type.isTypeReference() && isLibrary(symbols[at])),
    );
    const records = objects.filter((_, at) => !isContainer[at]);
    for (const type of records.filter((each) => hasOnlyProperties(queries.symbolOf.one(each)))) {
      queries.signatures.settle(type, []);
      queries.indexes.settle(type, []);
    }
    queries.signatures.all(records);
    level = [
      ...queries.parts.all(fresh.filter((type) => type.isUnionType() || type.isIntersectionType())).flat(),
      ...queries.typeArguments.all(objects.filter((_, at) => isContainer[at])).flat(),
      ...queries.typeOf.all(queries.properties.all(records).flat()),
      ...queries.indexes.all(records).flatMap((indexes) => indexes.map((index) => index.valueType)),
    ];
  }
}
