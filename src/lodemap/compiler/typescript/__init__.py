"""The TypeScript compiler as a source of facts."""
