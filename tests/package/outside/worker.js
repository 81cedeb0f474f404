import { initSync, mint } from "./outside.js";
import module from "./outside_bg.wasm";

initSync({ module });
const early = mint(9, true);

export default { fetch: () => Response.json({ plain: mint(9, false), exclusive: mint(9, true), early }) };
