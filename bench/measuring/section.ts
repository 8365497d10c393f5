/** What each file in sections/ exports by default. The file's name selects it on the command line. */
export interface Section {
  title: string;
  /** Set when the figures are counts, which one pass settles. */
  isExact?: boolean;
  /** Throws if a contender did not do the work that was asked of it. */
  measure(settings: { quick: boolean }): Promise<Row[]>;
}

export interface Row {
  /** What was measured, with its unit. Less is better. */
  measure: string;
  /** By column. */
  values: Record<string, number>;
  comparison?: Comparison;
}

export interface Comparison {
  /** Our figure over the one that `against` names. */
  ratio: number;
  against: string;
  /** The least and the greatest ratio, where there were several passes. */
  range?: [number, number];
  /** The highest ratio that meets the target. Without it, the row is for information. */
  atMost?: number;
}
