//! The user's database, in place of the objects: real SQLite, behind caches, replicas and transactions that roll back.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use edgeflake::service::database::{Fault, Reply, Statement};
use rusqlite::functions::FunctionFlags;
use rusqlite::types::Value;
use rusqlite::{Connection, OptionalExtension, params_from_iter};

use crate::queues::ReplyTo;
use crate::task::{Waiter, json};
use crate::world::World;

const SCHEMA: &str = include_str!("../../src/service/database/sqlite.sql");

pub struct Database {
    primary: Connection,
    /// The nodes' rows at some earlier time. It serves as a replica too.
    backup: Connection,
    unix_ms: Arc<AtomicU64>,
    /// The last reply to each statement's text, whatever its parameters.
    cache: RefCell<BTreeMap<String, Reply>>,
    /// The app is stopped for each restore, so a fetch from before one goes no further.
    pub restores: u64,
}

impl Database {
    pub fn new() -> Self {
        let unix_ms = Arc::new(AtomicU64::new(0));
        let [primary, backup] = [(); 2].map(|()| {
            let (sqlite, unix_ms) = (Connection::open_in_memory().expect("there is memory"), Arc::clone(&unix_ms));
            let now = move |_: &rusqlite::functions::Context| {
                Ok(unix_ms.load(Ordering::Relaxed) as f64 / 864e5 + 2_440_587.5)
            };
            sqlite.create_scalar_function("julianday", 1, FunctionFlags::SQLITE_UTF8, now).expect("it may be replaced");
            sqlite.execute_batch(SCHEMA).expect("the SQL is sound");
            sqlite
        });
        Self { primary, backup, unix_ms, cache: RefCell::default(), restores: 0 }
    }

    pub fn back_up(&self) {
        copy_nodes(&self.primary, &self.backup);
    }

    /// Sequences are left as they are, as if each had been raised by its `start`.
    pub fn restore(&mut self) {
        copy_nodes(&self.backup, &self.primary);
        self.restores += 1;
    }

    fn run(&self, statement: &Statement, may_be_stale: bool) -> Reply {
        let is_stale = may_be_stale && statement.sql.starts_with("SELECT") && statement.sql.contains("edgeflake_nodes");
        let sqlite = if is_stale { &self.backup } else { &self.primary };
        let mut prepared = sqlite.prepare_cached(&statement.sql).expect("the SQL is sound");
        let columns = 0..prepared.column_count();
        let row = prepared.query_row(params_from_iter(&statement.params), |row| {
            Ok(columns.map(|nth| text(row.get_unwrap(nth))).collect())
        });
        let reply = row.optional().map(Option::unwrap_or_default).map_err(|error| fault(&error.to_string()));
        self.cache.borrow_mut().insert(statement.sql.clone(), reply.clone());
        reply
    }
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text),
        Value::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn fault(words: &str) -> Fault {
    Fault { words: words.into(), blocked_ms: 0 }
}

fn copy_nodes(from: &Connection, to: &Connection) {
    let copy = || -> rusqlite::Result<()> {
        to.execute("DELETE FROM edgeflake_nodes", [])?;
        let mut select = from.prepare("SELECT * FROM edgeflake_nodes")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let values = (0..5).map(|nth| row.get_unwrap::<_, Value>(nth));
            to.execute("INSERT INTO edgeflake_nodes VALUES (?, ?, ?, ?, ?)", params_from_iter(values))?;
        }
        Ok(())
    };
    copy().expect("the SQL is sound");
}

impl World<'_> {
    pub(crate) fn query(&mut self, statements: &[Statement], waiter: Waiter) {
        let failing = self.scenario.failing;
        let [fails_before, fails_after] = [self.chance(failing), self.chance(failing)];
        let [may_be_stale, is_cached, is_rolled_back] = [0.1, 0.02, 0.03].map(|share| self.mishap(share));
        let database = self.database.as_ref().expect("the scenario has one");
        let failed = || statements.iter().map(|_| Err(fault("a made-up fault"))).collect();
        let cached = |statement: &Statement| database.cache.borrow().get(&statement.sql).cloned();

        let replies: Vec<Reply> = if waiter.restores() != database.restores {
            return;
        } else if fails_before || self.now_ms < self.objects.down_until_ms {
            failed()
        } else if let Some(replies) = statements.iter().map(cached).collect::<Option<_>>().filter(|_| is_cached) {
            replies
        } else {
            database.unix_ms.store(self.objects.clock.read(self.now_ms), Ordering::Relaxed);
            let written_before = database.primary.total_changes();
            let around = |sql| is_rolled_back.then(|| database.primary.execute_batch(sql).expect("the SQL is sound"));
            around("BEGIN");
            let replies = statements.iter().map(|statement| database.run(statement, may_be_stale)).collect();
            around("ROLLBACK");
            if let Some(second) = self.report.seconds.get_mut(self.now_ms as usize / 1000) {
                second.writes += database.primary.total_changes() - written_before;
            }
            if fails_after { failed() } else { replies }
        };
        self.reply(0, ReplyTo::Task(waiter), Ok(json(&replies)));
    }
}
