//! Format 1. `postgres.sql` and `sqlite.sql` create the tables.
//!
//! | column | holds |
//! |---|---|
//! | `nodes.state` | In hexadecimal, postcard's encoding of the node's number, the layout's text and the first tick that `after` allows, and then the node as `records.rs` has it. |
//! | `nodes.revision` | A random text that each write replaces. A count could come round again after a restore. |
//! | `nodes.term` | 1 on the first row ever written, the next number on each write that raises `after`, and else null. The row with the greatest has the layout and the `after` that hold for all. Since it is unique, two first writers cannot both succeed. |
//! | `sequences.last_taken` | The greatest value handed out. On SQLite it is text, since D1's tools would round an integer. |

use crate::layout::Tick;
use crate::lease::Node;
use crate::service::registry::records::{decode_node, encode, encode_node};
use crate::{Error, Id, Layout, error};

pub const FORMAT: u64 = 1;

#[derive(Clone, Copy)]
pub enum Table {
    Nodes,
    Sequences,
}

/// A column's value. Every statement casts to text, so that no driver can round one.
pub type Cell = Option<String>;

pub fn number(cell: &Cell) -> Option<u64> {
    Id::from_digits(cell.as_ref()?.as_bytes()).map(Id::get)
}

pub fn unreadable(table: &str) -> Error {
    error!(
        ConfigInvalid,
        "a row of Edgeflake's table of {table} is damaged, or was written by a later release; deploy that release again"
    )
}

pub fn encode_state(node: &Node, layout: &Layout, first_tick: Tick) -> String {
    hex::encode([encode(&(node.number, layout.to_string(), first_tick)), encode_node(node)].concat())
}

/// A row's node and first tick, if it is sound and has this layout.
pub fn decode_state(format: &Cell, state: &Cell, layout: &Layout) -> Result<(Node, Tick), Error> {
    let damaged = || unreadable("nodes");
    let state = state.as_ref().filter(|_| number(format) == Some(FORMAT)).and_then(|state| hex::decode(state).ok());
    let state = state.ok_or_else(damaged)?;
    let ((number, text, first_tick), node): ((_, String, _), _) =
        postcard::take_from_bytes(&state).map_err(|_| damaged())?;
    if text.parse::<Layout>().map_err(|_| damaged())? != *layout {
        return Err(error!(
            ConfigInvalid,
            "layout: this database has leased IDs under {text}, and those of {layout} could repeat them; set it back"
        ));
    }
    match decode_node(number, layout, node) {
        Ok((node, [])) => Ok((node, first_tick)),
        _ => Err(damaged()),
    }
}
