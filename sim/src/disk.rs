//! An object's storage: real SQLite in memory, whose transactions fail at random.

use std::cell::RefCell;

use edgeflake::service::{Sql, Value};
use fastrand::Rng;
use rusqlite::backup::Backup;
use rusqlite::types::Value as Cell;
use rusqlite::{Connection, params_from_iter};

pub struct Disk {
    sqlite: Connection,
    random: RefCell<Rng>,
    /// The share of transactions that fail before they reach the disk, and the share that fail after.
    pub failing: f64,
}

impl Disk {
    pub fn new(failing: f64, random: Rng) -> Self {
        Self { sqlite: Connection::open_in_memory().expect("there is memory"), random: random.into(), failing }
    }

    pub fn copy(&self) -> Self {
        let mut copy = Self::new(self.failing, self.random.borrow_mut().fork());
        Backup::new(&self.sqlite, &mut copy.sqlite).and_then(|backup| backup.step(-1)).expect("there is memory");
        copy
    }

    pub fn rows_written(&self) -> u64 {
        self.sqlite.total_changes()
    }

    pub fn fails(&self) -> bool {
        self.random.borrow_mut().f64() < self.failing
    }
}

impl Sql for Disk {
    fn exec(&self, statement: &str, values: Vec<Value>) -> Result<Vec<Vec<Value>>, String> {
        let values = values.into_iter().map(|value| match value {
            Value::Integer(number) => Cell::Integer(number),
            Value::Text(text) => Cell::Text(text),
            Value::Blob(bytes) => Cell::Blob(bytes),
            Value::Other => Cell::Null,
        });
        let read = |cell| match cell {
            Cell::Integer(number) => Value::Integer(number),
            Cell::Text(text) => Value::Text(text),
            Cell::Blob(bytes) => Value::Blob(bytes),
            _ => Value::Other,
        };
        let mut statement = self.sqlite.prepare_cached(statement).expect("the SQL is sound");
        let columns = 0..statement.column_count();
        let rows = statement
            .query_map(params_from_iter(values), |row| columns.clone().map(|nth| row.get(nth).map(read)).collect());
        Ok(rows.and_then(Iterator::collect).expect("the SQL is sound"))
    }

    fn transaction(&self, work: &mut dyn FnMut() -> bool) -> Result<(), String> {
        self.exec("BEGIN", vec![])?;
        let is_kept = work() && !self.fails();
        self.exec(if is_kept { "COMMIT" } else { "ROLLBACK" }, vec![])?;
        if is_kept && !self.fails() { Ok(()) } else { Err("a made-up fault".into()) }
    }

    fn size_bytes(&self) -> u64 {
        0
    }
}
