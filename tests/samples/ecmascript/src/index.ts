import { circle, Figure, type Circle } from "@shapes";
import Canvas = require("../legacy/canvas");

declare global { interface Window { sketch: Figure[] } }

export async function* areas(...figures: Array<Figure | Circle>) {
  for (const [index, { fill = 0, ...rest }] of figures.entries()) {
    switch (index) {
      case 0: yield figures[index]?.area(); break;
      default: yield* [fill, rest.describe()];
    }
  }
  try { (await import("./shapes")).circle(2).describe(); } catch ({ message }) { console.log(message); }
}

export default { draw: (radius = 1) => new Canvas().add(circle(radius)), areas } satisfies object;
