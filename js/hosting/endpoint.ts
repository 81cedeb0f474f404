// The main module of this repository's own Worker, and of `edgeflake serve`.

export { default, Registry, Sequence } from "../src/worker.workerd.js";
