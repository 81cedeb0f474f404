//! The functions that show or change the server's state.

use edgeflake::iso8601;
use pgrx::prelude::*;

use super::values;
use crate::mint::now_unix_ms;
use crate::refusal::{answer, refusal};
use crate::state::{self, MAX_TABLES};
use crate::{SNOWID, settings};

#[pg_extern]
fn snowid_get_node() -> i16 {
    answer(state::get).node().cast_signed()
}

#[pg_extern]
fn snowid_set_node(node: Option<i16>) {
    snowid_set_node_integer(node.map(i32::from));
}

#[pg_extern]
fn snowid_set_node_integer(node: Option<i32>) {
    answer(|| {
        let max = SNOWID.max_node();
        let Some(node) = node else {
            return Err(refusal!(ERRCODE_INVALID_PARAMETER_VALUE, "node must be from 0 to {max}, not NULL"));
        };
        let Some(node) = u16::try_from(node).ok().filter(|node| u64::from(*node) <= max) else {
            return Err(refusal!(ERRCODE_INVALID_PARAMETER_VALUE, "node must be from 0 to {max}, not {node}"));
        };
        let state = state::get()?;
        let current = state.node();
        // pg_snowid forgets its node, so applications set it on every connection, whatever their role.
        if node == current {
            Ok(())
        } else if settings::may_change_node() {
            state.change_node(node)
        } else {
            Err(refusal!(
                ERRCODE_INSUFFICIENT_PRIVILEGE,
                "permission denied to change the node from {current} to {node}"
            )
            .hint("It takes a superuser, or GRANT ALTER SYSTEM ON PARAMETER edgeflake.node."))
        }
    });
}

#[pg_extern]
fn edgeflake_skip_past(id: i64, force: bool) {
    answer(|| {
        let unix_ms = SNOWID.decode(values::id(id)?).unix_ms();
        let (state, options) = (state::get()?, settings::clock_options());
        let ahead_ms = unix_ms.saturating_sub(now_unix_ms());
        // The step cannot be undone, and an ID of another epoch would move every generator by years.
        let limit_ms = options.max_lead_ms.saturating_add(options.max_rollback_ms);
        if ahead_ms > limit_ms && !force {
            let time = iso8601::format(unix_ms);
            return Err(refusal!(
                ERRCODE_INVALID_PARAMETER_VALUE,
                "the ID {id} is of {time}, {ahead_ms} ms ahead of the clock, and the limit is {limit_ms} ms; is it of \
                 another epoch?"
            )
            .hint("If it is right, call edgeflake_skip_past(id, force => true). That cannot be undone."));
        }
        state.skip_past(unix_ms)
    });
}

/// Line for line in pg_snowid's form, which scripts may parse.
#[pg_extern]
fn snowid_stats() -> String {
    let state = answer(state::get);
    let mut table_ids: Vec<u32> = state.table_ids().collect();
    table_ids.sort_unstable();
    let mut lines =
        vec!["SnowID Statistics:".into(), format!("Total Generators: {}", table_ids.len()), "Generators:".into()];
    lines.extend(table_ids.iter().map(|table_id| format!("- Table ID: {table_id}")));
    lines.extend([format!("Current Node ID: {}", state.node()), format!("Max Tables Supported: {MAX_TABLES}")]);
    lines.join("\n")
}
