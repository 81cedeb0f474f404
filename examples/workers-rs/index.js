import { fetch, initSync } from "./build/shop.js";
import module from "./build/shop_bg.wasm";

initSync({ module });

export { Registry, Sequence } from "./build/shop.js";
export default { fetch };
