//! From format 1, where one object kept every node, to [format 2](super::records).
//!
//! The home moves its own rows in one transaction, after which no release that writes format 1 can open them, or write
//! on. Only then is a node admitted, with a copy of its row. Taking that in twice changes nothing, so any step can be cut off.
//!
//! The first release gave each `REGISTRY_NAME` an object of its own. Before a name first serves, that object is marked
//! [`RETIRED`] for good, and the home merges its rows in.
//!
//! Format 1 has the table `registry`, with the format and the first layout, and these rows in postcard's encoding:
//!
//! | table | key | state |
//! |---|---|---|
//! | `nodes` | `247` | That node, as in format 2, and optionally the index of the name that wrote it. |
//! | `extras` | `2/247` | The same, under the layout of the name with index 2, where that is not the first layout. |
//! | `extras` | `names` | A version, 1, and each name that has served, with its layout and its latest `AFTER`. Absent while that is only the default name, with no `AFTER`. |

use serde::{Deserialize, Serialize};

use super::home::{Home, Name, place_of};
use super::records::{self, damaged, decode_node};
use crate::layout::Tick;
use crate::service::Sql;
use crate::service::Value::{Blob, Integer, Text};
use crate::service::messages::HOME;
use crate::{Error, Layout};

const FORMAT: i64 = 1;
/// The format of an object that has handed over. Its rows stay as they were, and every release refuses to lease from it.
const RETIRED: i64 = 0;
const TABLES: [&str; 2] = ["nodes", "extras"];
const NAMES_KEY: &str = "names";

/// An object's storage in format 1.
#[derive(Debug, Serialize, Deserialize)]
pub struct Stored {
    format: i64,
    layout: String,
    rows: Vec<Row>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Row {
    key: String,
    state: Vec<u8>,
}

/// The home's storage, in format 2.
pub fn open(sql: &dyn Sql) -> Result<Home<'_>, Error> {
    let Some((FORMAT, layout)) = records::head(sql)? else { return Home::load(sql) };
    let (listed, nodes): (Vec<_>, _) = rows(sql)?.into_iter().partition(|row| row.key == NAMES_KEY);
    let names: Vec<(String, String, Tick)> = match listed.first().map(|row| postcard::from_bytes(&row.state)) {
        None => vec![(HOME.into(), layout, 0)],
        Some(Ok((1_u64, names))) => names,
        Some(_) => return Err(damaged()),
    };
    sql.query("DROP TABLE registry", vec![])?;
    for table in TABLES {
        sql.query(&format!("DROP TABLE IF EXISTS {table}"), vec![])?;
        // A second process may have the old storage open. It can neither write to a view, nor create the table again.
        sql.query(&format!("CREATE VIEW {table} AS SELECT 0"), vec![])?;
    }

    let mut home = Home::load(sql)?;
    for (name, layout, first_tick) in names {
        home.add(Name { name, layout, first_tick, ..Name::default() })?;
    }
    for Row { key, state } in &nodes {
        take_in(&mut home, place_of(key)?, state, 0)?;
    }
    home.save().map(|()| home)
}

/// Stops the storage of a name's own object for good, and gives it.
pub fn retire(sql: &dyn Sql) -> Result<Stored, Error> {
    if records::head(sql)?.is_none() {
        records::create_head(sql, RETIRED)?;
        sql.query("CREATE TABLE nodes (node TEXT PRIMARY KEY)", vec![])?;
    }
    sql.query("UPDATE registry SET format = ? WHERE format = ?", vec![Integer(RETIRED), Integer(FORMAT)])?;
    let (format, layout) = records::head(sql)?.ok_or_else(damaged)?;
    let rows = rows(sql)?;
    // For a second process that has it open, and does not look at the format again.
    sql.query(
        "CREATE TRIGGER IF NOT EXISTS retired BEFORE INSERT ON nodes BEGIN SELECT RAISE(ABORT, 'retired'); END",
        vec![],
    )?;
    Ok(Stored { format, layout, rows })
}

/// Takes in what [`retire`] gave. A name that never served is left free to bring any layout.
pub fn inherit(home: &mut Home, name: &str, Stored { format, layout, rows }: &Stored) -> Result<(), Error> {
    if *format != RETIRED {
        return Err(damaged());
    } else if !rows.is_empty() {
        let index = home.add(Name { name: name.into(), layout: layout.clone(), ..Name::default() })?;
        rows.iter().try_for_each(|row| take_in(home, (index, place_of(&row.key)?.1), &row.state, index))?;
    }
    Ok(())
}

/// A node's row, under the layout of the name at `index`. `writer` is the name that wrote it, unless the row says.
fn take_in(home: &mut Home, (index, number): (usize, u64), state: &[u8], writer: usize) -> Result<(), Error> {
    let layout: Layout = home.names.get(index).and_then(|name| name.layout.parse().ok()).ok_or_else(damaged)?;
    let (node, rest) = decode_node(number, &layout, state)?;
    let writer = if rest.is_empty() { writer } else { postcard::from_bytes(rest).map_err(|_| damaged())? };
    let name = home.names.get_mut(writer).ok_or_else(damaged)?;
    name.clock = name.clock.max((node.clock.unix_ms, node.clock.host_unix_ms));
    home.merge(&layout, node).map(drop)
}

fn rows(sql: &dyn Sql) -> Result<Vec<Row>, Error> {
    let mut rows = Vec::new();
    for table in TABLES {
        let found = match sql.has_table(table)? {
            true => sql.query(&format!("SELECT * FROM {table}"), vec![])?,
            false if table == "extras" => Vec::new(),
            false => return Err(damaged()),
        };
        for row in found {
            let Ok([Text(key), Integer(_), Blob(state)]) = <[_; 3]>::try_from(row) else { return Err(damaged()) };
            rows.push(Row { key, state });
        }
    }
    Ok(rows)
}
