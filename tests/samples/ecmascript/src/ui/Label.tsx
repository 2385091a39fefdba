import * as React from "react";
import type { Figure } from "@shapes";

export const Label: React.FC<{ figure: Figure; onPick?(figure: Figure): void }> = ({ figure, onPick }) => (
  <button onClick={() => onPick?.(figure)}>{figure.describe()}</button>
);

export const Labels = ({ all }: { all: Figure[] }) => (
  <>{all.map((figure) => <Label figure={figure} onPick={(picked) => picked.area()} />)}</>
);
