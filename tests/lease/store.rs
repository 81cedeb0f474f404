use edgeflake::ErrorCode;
use edgeflake::lease::{Ask, Grant, Settings};
use edgeflake::service::store::{FORMAT, HOME, RETIRED, Store, Stored};

use crate::{T, TICK, long, overlap, settings};

const DAY_MS: u64 = 86_400_000;

/// One object's storage.
#[derive(Clone, Default)]
struct Disk(Option<Stored>);

impl Disk {
    /// Opens it under `name`, which no other object has served, and stores one grant.
    fn serve(&mut self, name: &str, settings: Settings, unix_ms: u64) -> Result<Grant, edgeflake::Error> {
        self.serve_after(&Stored { format: RETIRED, ..Stored::default() }, name, settings, unix_ms)
    }

    fn serve_after(
        &mut self,
        old: &Stored,
        name: &str,
        settings: Settings,
        unix_ms: u64,
    ) -> Result<Grant, edgeflake::Error> {
        let mut store = Store::open(name, settings, self.0.as_ref(), Some(old), 1)?.unwrap();
        let (grant, changes) = store.grant(&Ask { count: 50_000, ..long() }, unix_ms)?;
        let stored = self.0.get_or_insert_with(|| Stored {
            format: FORMAT,
            layout: changes.first_layout.unwrap(),
            rows: vec![],
        });
        stored.rows.retain(|row| changes.rows.iter().all(|new| new.key != row.key));
        stored.rows.extend(changes.rows);
        Ok(grant)
    }
}

fn assert_apart(grants: &[Grant]) {
    let leases: Vec<_> = grants.iter().flat_map(Grant::leases).collect();
    assert!(
        (0..leases.len()).all(|index| leases[..index].iter().all(|other| !overlap(leases[index], other))),
        "{leases:?}"
    );
}

#[test]
fn names_take_turns_at_one_instant_without_overlap() {
    let mut disk = Disk::default();
    assert_apart(&[HOME, "second", "third", HOME, "second"].map(|name| disk.serve(name, settings("7"), T).unwrap()));
}

#[test]
fn a_new_name_serves_only_once_its_own_object_has_retired() {
    assert!(Store::open("second", settings("7"), None, None, 1).unwrap().is_none());
    let mut old = Disk::default();
    let before = old.serve(HOME, settings("7"), T).unwrap();
    let (live, mut home) = (old.0.unwrap(), Disk::default());
    assert!(home.serve_after(&live, "second", settings("7"), T).is_err());

    let retired = Stored { format: RETIRED, ..live };
    assert!(Store::open(HOME, settings("7"), Some(&retired), None, 1).is_err(), "it has stopped for good");
    let after = home.serve_after(&retired, "second", settings("7"), T).unwrap();
    assert!(Store::open("second", settings("7"), home.0.as_ref(), None, 1).unwrap().is_some(), "once is enough");
    assert_apart(&[before, after, home.serve(HOME, settings("7"), T).unwrap()]);
}

#[test]
fn only_a_new_name_may_bring_a_new_layout_and_the_old_one_can_come_back() {
    let (mut disk, twitter) = (Disk::default(), || Settings { layout: "twitter".parse().unwrap(), ..settings("7") });
    let first = disk.serve(HOME, settings("7"), T).unwrap();
    assert_eq!(disk.serve(HOME, twitter(), T).unwrap_err().code(), ErrorCode::ConfigInvalid);
    let second = disk.serve("second", twitter(), T).unwrap();
    assert_apart(&[first, disk.serve(HOME, settings("7"), T).unwrap()]);
    assert_apart(&[second, disk.serve("third", twitter(), T).unwrap()]);
}

#[test]
fn a_new_name_on_other_nodes_leaves_a_jumped_clock_behind() {
    let mut disk = Disk::default();
    disk.serve(HOME, settings("7"), T + DAY_MS).unwrap();
    let mut time = |name, pool| disk.serve(name, settings(pool), T).unwrap().now_unix_ms;
    assert_eq!(time("second", "8"), T);
    assert_eq!(time("second", "8"), T, "after a restart too");
    assert_eq!(time(HOME, "7"), T + DAY_MS, "and a rollback finds it again");
    assert_eq!(time(HOME, "9"), T + DAY_MS, "a new pool alone does not set the time back");
}

#[test]
fn an_after_that_has_served_outlasts_a_rollback() {
    let mut disk = Disk::default();
    disk.serve(HOME, Settings { first_tick: TICK, ..settings("7") }, T).unwrap();
    assert!(disk.serve(HOME, settings("8"), T + 1).unwrap().leases().all(|lease| lease.sequences.start >= 2048));
}

#[test]
fn names_of_a_later_version_are_refused() {
    let mut disk = Disk::default();
    disk.serve("second", settings("7"), T).unwrap();
    disk.0.as_mut().unwrap().rows.iter_mut().find(|row| row.key == "names").unwrap().state[0] = 2;
    assert!(disk.serve("second", settings("7"), T).unwrap_err().message().contains("later release"));
}
