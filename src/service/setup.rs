//! The lines that an error tells its reader to add.

use super::PREFIX;

/// How a Worker takes Edgeflake in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// It is `edgeflake/endpoint`.
    Endpoint,
    /// It imports `edgeflake/worker`.
    Script,
    /// It depends on the crate `edgeflake-worker`.
    Rust,
}

impl Entry {
    /// An app has variables of its own, so it is advised to give ours the prefix.
    pub(super) fn prefix(self) -> &'static str {
        if self == Self::Endpoint { "" } else { PREFIX }
    }

    /// What follows the lines to add.
    pub(super) fn otherwise(self) -> &'static str {
        match self {
            Self::Script => {
                "\n\nWhere a framework such as SvelteKit writes the main module, use connect from \"edgeflake/database\" instead."
            }
            Self::Endpoint | Self::Rust => "",
        }
    }
}

pub(super) fn pool_lines(prefix: &str) -> String {
    format!(
        r#"Choose N from 0 to 31, a datacenter that no other deployment uses, and add to wrangler.toml:

[vars]
{prefix}DATACENTER_ID = "N"
{prefix}MACHINE_ID = "0-31"

Or to wrangler.jsonc:

"vars": {{ "{prefix}DATACENTER_ID": "N", "{prefix}MACHINE_ID": "0-31" }}"#
    )
}

pub(super) fn object_lines(entry: Entry, binding: &str, class: &str) -> String {
    let module = match entry {
        Entry::Endpoint => "edgeflake/endpoint",
        Entry::Script => "edgeflake/worker",
        Entry::Rust => "<the glue that wasm-bindgen wrote>",
    };
    format!(
        r#"Add to the Worker's main module:

export {{ {class} }} from "{module}";

And to wrangler.toml:

[exports.{class}]
type = "durable-object"
storage = "sqlite"

[[durable_objects.bindings]]
name = "{binding}"
class_name = "{class}"

Or to wrangler.jsonc:

"exports": {{ "{class}": {{ "type": "durable-object", "storage": "sqlite" }} }},
"durable_objects": {{ "bindings": [{{ "name": "{binding}", "class_name": "{class}" }}] }}

exports needs wrangler 4.107, and cannot stand beside migrations. If the Worker has those, keep the binding, and in place of exports add a last migration to wrangler.toml:

[[migrations]]
tag = "edgeflake-{class}"
new_sqlite_classes = ["{class}"]

Or to wrangler.jsonc:

{{ "tag": "edgeflake-{class}", "new_sqlite_classes": ["{class}"] }}"#
    )
}
