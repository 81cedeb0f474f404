// The lines that an error tells its reader to add.

const inBoth = (toml: string, json: string) => `to wrangler.toml:\n\n${toml}\n\nOr to wrangler.jsonc:\n\n${json}`;

export function poolLines(prefix: string): string {
  const [datacenter, machine] = [`${prefix}DATACENTER_ID`, `${prefix}MACHINE_ID`];
  return `Choose N from 0 to 31, a datacenter that no other deployment uses, and add ${inBoth(
    `[vars]\n${datacenter} = "N"\n${machine} = "0-31"`,
    `"vars": { "${datacenter}": "N", "${machine}": "0-31" }`,
  )}`;
}

export function objectLines(binding: string, type: string): string {
  const migration = inBoth(
    `[[migrations]]\ntag = "edgeflake-${type}"\nnew_sqlite_classes = ["${type}"]`,
    `{ "tag": "edgeflake-${type}", "new_sqlite_classes": ["${type}"] }`,
  );
  return `Add to the Worker's main module:\n\nexport { ${type} } from "edgeflake/worker";\n\nAnd ${inBoth(
    `[exports.${type}]\ntype = "durable-object"\nstorage = "sqlite"\n\n[[durable_objects.bindings]]\nname = "${binding}"\nclass_name = "${type}"`,
    `"exports": { "${type}": { "type": "durable-object", "storage": "sqlite" } },\n"durable_objects": { "bindings": [{ "name": "${binding}", "class_name": "${type}" }] }`,
  )}\n\nexports needs wrangler 4.107, and cannot stand beside migrations. If the Worker has those, keep the binding, and in place of exports add a last migration ${migration}`;
}
