use worker::{Context, Env, Request, Response, Result, event};

#[event(fetch)]
async fn fetch(request: Request, env: Env, _: Context) -> Result<Response> {
    let ids = edgeflake_worker::ids(&env)?;
    match request.path().as_str() {
        "/id" => Response::from_json(&ids.next_id().await?),
        "/batch" => Response::from_json(&ids.batch(5000).await?),
        "/rows" => {
            ids.ready().await?;
            Response::from_json(&[ids.take()?, ids.take()?, ids.take()?])
        }
        "/invoice" => Response::from_json(&ids.sequence("invoices").start(1000).next_value().await?),
        _ => Response::error("try /id, /batch, /rows or /invoice", 404),
    }
}
