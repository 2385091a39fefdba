export interface Shape<out Unit = number> {
  readonly kind: "circle" | "square"
  area(): Unit
  <T>(scale: T): Shape
  [key: string]: unknown
}

export enum Fill { None, Solid = 1 }

export type Areas<T extends Shape[]> = { [K in keyof T]?: T[K] extends Shape<infer U> ? U : never };

export default abstract class Figure implements Pick<Shape, "area"> {
  static count = 0;
  static { Figure.count ||= 1; }
  protected constructor(readonly fill: Fill = Fill.None) {}
  abstract area(): number;
  describe(): string { return `${this.area()} square units`; }
}

export namespace Figure {
  export const isFigure = (value: unknown): value is Figure => value instanceof Figure;
}
