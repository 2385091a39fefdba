import Base, { Fill } from "./shape.js";
import { round } from "#legacy/numbers";

export class Circle extends Base {
  kind = "circle" as const;
  #radius: number;

  constructor(radius: number) {
    super(Fill.Solid);
    this.#radius = radius;
  }

  get radius() { return this.#radius; }
  override area(): number { return round(Math.PI * this.radius ** 2); }
}

export function circle(radius: number): Circle;
export function circle(radius: string): Circle;
export function circle(radius: number | string) { return new Circle(<number>radius); }
