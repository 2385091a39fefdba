export * from "./circle";
export { default as Figure, type Shape } from "./shape";
export * as fills from "./shape";
