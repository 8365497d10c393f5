// In a ToolKit only the marked methods are tools. The others stay yours, public or not.
import { Agent, type Int, ToolError, ToolKit, tool } from "toolwright";

class Warehouse extends ToolKit {
  readonly #stock = new Map<string, number>();

  /**
   * Get how many of an article are in stock.
   * @param sku The article's stock code.
   */
  @tool
  inStock(sku: string): number {
    return this.#stock.get(this.normalize(sku)) ?? 0;
  }

  /**
   * Set articles aside for a customer.
   * @param sku The article's stock code.
   */
  @tool({ sequential: true })
  reserve(sku: string, /** How many. @minimum 1 */ quantity: Int): string {
    const left = this.inStock(sku) - quantity;
    if (left < 0) throw new ToolError(`Only ${this.inStock(sku)} are in stock.`);
    this.setStock(sku, left);
    return `Reserved ${quantity}, and ${left} are left.`;
  }

  setStock(sku: string, quantity: number): void {
    this.#stock.set(this.normalize(sku), quantity);
  }

  normalize(sku: string): string {
    return sku.trim().toUpperCase();
  }
}

const warehouse = new Warehouse({ prefix: "warehouse_" });
warehouse.setStock("MUG-7", 12);

await new Agent("anthropic/claude-sonnet-5-6", { tools: [warehouse] }).printDo("Reserve five of mug-7.");
