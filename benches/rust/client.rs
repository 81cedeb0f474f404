//! A warm ID from the tokio client, beside a `Generator`'s. `benches/rust.js` runs this against an endpoint whose layout has
//! room for both, so that it measures the call and not a node's ceiling.

use std::env::var;
use std::hint::black_box;
use std::time::Instant;

use edgeflake::{Error, Generator, client};

const ROUNDS: usize = 41;
const CALLS: u32 = 2_000_000;

#[tokio::main]
async fn main() -> Result<(), Error> {
    let [url, token, layout] = ["EDGEFLAKE_URL", "API_TOKEN", "LAYOUT"].map(|name| var(name).expect(name));
    let (client, generator) = (client::connect(&url, &token)?, Generator::builder(0).layout(layout.parse()?).build()?);
    let ns_each = |start: Instant| start.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for _ in 0..CALLS {
            black_box(generator.next_id()?);
        }
        let (generator_ns, start) = (ns_each(start), Instant::now());
        for _ in 0..CALLS {
            black_box(client.next_id().await?);
        }
        println!("round {generator_ns} {}", ns_each(start));
    }
    Ok(())
}
