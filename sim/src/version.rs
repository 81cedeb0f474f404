use edgeflake::iso8601;
use edgeflake::service::endpoint::Deployment;
use edgeflake::service::{Variable, Variables};

use crate::Scenario;

pub const TOKEN: &str = "simulated";

/// A deployed version of the Worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// Its code is that of `released.rs`.
    pub is_released: bool,
    pub name: &'static str,
    /// The pool's first and last node.
    pub pool: (u64, u64),
    pub after_unix_ms: Option<u64>,
}

impl Version {
    pub fn read(self, scenario: &Scenario) -> Deployment {
        let text = |name: &str| match name {
            "LAYOUT" => Some(scenario.layout.to_string()),
            "MAX_LEAD_MS" => Some(scenario.max_lead_ms.to_string()),
            "NODE_ID" => Some(format!("{}-{}", self.pool.0, self.pool.1)),
            "REGISTRY_NAME" => Some(self.name.into()),
            "AFTER" => self.after_unix_ms.map(iso8601::format),
            "API_TOKEN" => Some(TOKEN.into()),
            "MAX_BATCH" => Some("100".into()),
            _ => None,
        };
        let lookup = |name: &str| text(name).map_or(Variable::Missing, Variable::Text);
        Deployment::read(&Variables::new(&lookup)).expect("they are valid")
    }
}
