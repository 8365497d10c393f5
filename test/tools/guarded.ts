/** Code that guard.test.ts reaches in another module. */
export const paid: number[] = [];

/** Refund. @tool({ requiresConfirmation: true }) */
export function refundElsewhere(cents: number): number {
  return paid.push(cents);
}

export class Ledger {
  /** Post. */
  post(cents: number) {
    paid.push(cents);
  }
}

export class Gateway {
  readonly #paid = paid;

  /** Charge. */
  charge(cents: number) {
    this.#paid.push(cents);
  }
}
