//! A user's project, for the host and for wasm32.

use edgeflake::{Error, Generator, Id, Layout};
use wasm_bindgen::prelude::wasm_bindgen;

pub fn shown(id: Result<Id, Error>) -> String {
    match id {
        Ok(id) => format!("node {}", Layout::default().decode(id).node()),
        Err(error) => format!("{} {error}", error.code().as_str()),
    }
}

#[wasm_bindgen]
pub fn mint(node: u32, exclusive: bool) -> String {
    shown(Generator::builder(node.into()).exclusive(exclusive).build().and_then(|ids| ids.next_id()))
}
