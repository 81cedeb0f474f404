//! Run any number of these, each with `EDGEFLAKE_URL`, `EDGEFLAKE_TOKEN` and a `PORT` of its own.

use std::env::var;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use edgeflake::client::Client;
use edgeflake::{Error, Id};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ids = edgeflake::client::connect(&var("EDGEFLAKE_URL")?, &var("EDGEFLAKE_TOKEN")?)?;
    let app = Router::new()
        .route("/id", get(async |State(ids): State<Client>| answer(ids.next_id().await)))
        .route("/batch", get(async |State(ids): State<Client>| answer(ids.batch(5000).await)))
        .route("/rows", get(async |State(ids): State<Client>| answer(rows(&ids).await)))
        .route("/invoice", get(async |State(ids): State<Client>| answer(invoice(&ids).await)));
    let listener = tokio::net::TcpListener::bind(format!("127.0.0.1:{}", var("PORT")?)).await?;
    println!("http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, app.with_state(ids)).await?)
}

async fn rows(ids: &Client) -> Result<[Id; 3], Error> {
    ids.ready().await?;
    Ok([ids.take()?, ids.take()?, ids.take()?])
}

async fn invoice(ids: &Client) -> Result<u64, Error> {
    ids.sequence("invoices").start(1000).next_value().await
}

fn answer<T>(outcome: Result<T, Error>) -> Result<Json<T>, (StatusCode, String)> {
    outcome.map(Json).map_err(|error| (StatusCode::SERVICE_UNAVAILABLE, format!("{}: {error}", error.code().as_str())))
}
