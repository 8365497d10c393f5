import { EventEmitter } from "node:events";
import { describe, expect, test } from "vitest";
import { type KitOptions, ToolKit, tool, toolsOf } from "../../runtime/index.ts";
import { byName, fault, namesOf, only } from "./support.ts";

class Bank extends ToolKit {
  cents = 100;
  readonly limit = 50;

  /** Read the balance. */
  @tool
  balance(): number {
    return this.cents;
  }

  /** Pay out. */
  @tool({ requiresConfirmation: ({ cents }) => cents > 10, timeout: 2 })
  pay(cents: number): number {
    this.cents -= cents;
    return this.cents;
  }

  /** Unlock. @tool({ userInputFields: ["pin"] }) */
  unlock(pin: string): boolean {
    return pin === "1234";
  }

  /** Empty the account. */
  drain(): void {
    this.cents = 0;
  }
}

const bankWith = (options: KitOptions) => new Bank(options).functions();

describe("a ToolKit", () => {
  test("exposes only its marked methods, bound to the instance", async () => {
    const [one, other] = [new Bank().functions(), toolsOf(new Bank())];
    expect(namesOf(one)).toEqual(["balance", "pay", "unlock"]);
    await byName(one, "pay").call({ cents: 5 });
    expect([await byName(one, "balance").call(), await byName(other, "balance").call()]).toEqual([95, 100]);
  });

  test("takes include, exclude and prefix", () => {
    expect(namesOf(bankWith({ include: ["pay", "balance"], prefix: "bank-" }))).toEqual(["bank-balance", "bank-pay"]);
    expect(namesOf(bankWith({ exclude: ["pay", "drain"] }))).toEqual(["balance", "unlock"]);
    expect(bankWith({ include: [] })).toEqual([]);
  });

  test("a slip in include or exclude is an error, as it would expose or hide a tool", () => {
    expect(() => bankWith({ exclude: ["pai"] })).toThrow(fault("invalid-option", 'Did you mean "pay"'));
    expect(() => bankWith({ include: ["drain"] })).toThrow(fault("invalid-option", 'no tool "drain"'));
    expect(() => bankWith({ exclude: "pay" as never })).toThrow(fault("invalid-option", "a list of names"));
  });

  test("an outer layer can only narrow", () => {
    const bank = new Bank({ exclude: ["pay"] });
    expect(namesOf(tool(bank, { exclude: ["unlock"] }).functions())).toEqual(["balance"]);
    expect(() => tool(bank, { include: ["pay"] })).toThrow(fault("invalid-option", 'no tool "pay"'));
  });

  test("a group can be narrowed and prefixed again, by the names that it has now", () => {
    const group = tool(new Bank({ prefix: "a_" }), {});
    expect(namesOf(tool(group, { include: ["a_pay"], prefix: "b_" }).functions())).toEqual(["b_a_pay"]);
  });
});

describe("defaults", () => {
  test("fill in what a method does not set", () => {
    expect(bankWith({ timeout: 9 }).map(({ options }) => options.timeout)).toEqual([9, 2, 9]);
  });

  test.each<KitOptions>([
    { requiresConfirmation: false, requiresUserInput: false },
    { requiresConfirmation: () => false },
    { externalExecution: true },
    { userInputFields: [] },
  ])("never switch off or replace a method's pause: %j", async (defaults) => {
    for (const tools of [bankWith(defaults), tool(new Bank().functions(), defaults).functions()]) {
      await expect(byName(tools, "pay").call({ cents: 11 })).rejects.toEqual(fault("needs-answer", "approve"));
      await expect(byName(tools, "unlock").call({ pin: "1234" })).rejects.toEqual(fault("needs-answer", "input"));
      expect(byName(tools, "unlock").inputSchema.properties).toEqual({});
    }
  });

  test("of an outer layer do not switch off the kit's own pause", async () => {
    const outer = tool(new Bank({ requiresConfirmation: true }), { requiresConfirmation: false }).functions();
    await expect(byName(outer, "balance").call()).rejects.toEqual(fault("needs-answer"));
  });

  test.each(["cacheResults", "idempotent", "name"])("cannot hold %s", (option) => {
    expect(() => bankWith({ [option]: true })).toThrow(fault("invalid-option", "Set it on a single tool"));
  });
});

describe("inheritance", () => {
  test("a subclass adds tools, and leaves its base alone", () => {
    class Savings extends Bank {
      /** Read the rate. */
      @tool()
      rate(): number {
        return 3;
      }
    }
    expect(namesOf(new Savings().functions())).toEqual(["balance", "pay", "unlock", "rate"]);
    expect(namesOf(new Bank().functions())).toEqual(["balance", "pay", "unlock"]);
  });

  test("an override that restates its pause runs with its own options", async () => {
    class Trusting extends Bank {
      /** Pay at once. */
      @tool({ requiresConfirmation: false })
      override pay(cents: number): number {
        return -cents;
      }
    }
    expect(await byName(new Trusting().functions(), "pay").call({ cents: 99 })).toBe(-99);
  });

  test("a method that is replaced at run time keeps its pause", async () => {
    const bank = new Bank();
    bank.pay = () => -1;
    const pay = byName(bank.functions(), "pay");
    await expect(pay.call({ cents: 99 })).rejects.toEqual(fault("needs-answer"));
    expect(await pay.call({ cents: 99 }, { answer: { approve: true } })).toBe(-1);
  });

  test("an override cannot drop a pause that the build could not read", () => {
    const guarded = (() => ({ requiresConfirmation: true }))();
    class Base extends ToolKit {
      /** Erase. */
      @tool(guarded)
      erase(): void {}
    }
    const Hidden: new (options?: KitOptions) => ToolKit = Base;
    class Derived extends Hidden {
      /** Erase faster. */
      @tool
      erase(): void {}
    }
    expect(() => new Derived().functions()).toThrow(fault("lost-pause", '"requiresConfirmation"'));
    expect(only(new Derived({ requiresConfirmation: true })).options.requiresConfirmation).toBe(true);
    expect(new Derived({ exclude: ["erase"] }).functions()).toEqual([]);
  });
});

describe("a plain instance", () => {
  class Tally extends EventEmitter {
    protected count = 0;
    /** Read the count. */
    read(): number {
      return this.count;
    }
  }
  class Counter extends Tally {
    static create(): void {}
    /** Add one. */
    increment = (): number => ++this.count;
    /** Start again. */
    reset(): this {
      this.count = this.#zero();
      return this;
    }
    get doubled(): number {
      return this.count * 2;
    }
    _peek(): void {}
    protected guard(): void {}
    private secret(): void {}
    #zero(): number {
      this.secret();
      return 0;
    }
  }

  test("exposes its public methods and those of its own bases, which share its state", async () => {
    const tools = toolsOf(new Counter());
    expect(namesOf(tools).sort()).toEqual(["increment", "read", "reset"]);
    await byName(tools, "increment").call();
    expect(await byName(tools, "read").call()).toBe(1);
  });

  test("takes include, exclude, prefix and defaults", () => {
    const group = tool(new Counter(), { exclude: ["reset", "increment"], prefix: "n_", sequential: true });
    expect(group.functions()).toMatchObject([{ name: "n_read", options: { sequential: true } }]);
  });

  test("of a tagged class is a kit wherever it comes from, with the tag's defaults", () => {
    /** @tool({ prefix: "lamp_", requiresConfirmation: true }) */
    class Lamp {
      /** Switch on. */
      on(): void {}
    }
    expect(only(new Lamp())).toMatchObject({ name: "lamp_on", options: { requiresConfirmation: true } });
  });

  test("with marked and unmarked methods needs include, at run time too", () => {
    class Mixed {
      /** Look. @tool */
      look(): void {}
      /** Destroy. */
      destroy(): void {}
    }
    expect(() => only(new Mixed())).toThrow(fault("unmarked-method", '"destroy"'));
    expect(only(tool(new Mixed(), { include: ["look"] })).name).toBe("look");
  });
});
