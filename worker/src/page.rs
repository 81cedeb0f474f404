//! The decoder page, from the static assets that are bound as ASSETS.

use edgeflake::Layout;
use worker::{Date, Env, Fetcher, Request, RequestInit, RequestRedirect, Response, Result, web_sys};

use crate::supplier::binding;

const LAYOUT_META: &str = r#"<meta name="edgeflake-layout" content=""#;
const TIME_META: &str = r#"<meta name="edgeflake-unix-ms" content=""#;

/// One of its files, if it has that one. The page may fetch nothing, so it is told the deployment's layout and time.
pub async fn file(request: &web_sys::Request, env: &Env, layout: Option<&Layout>) -> Result<Option<Response>> {
    let Some(assets) = binding::<Fetcher>(env, "ASSETS") else { return Ok(None) };
    let (url, request) = (request.url(), Request::from(Clone::clone(request)));
    if !matches!(&*request.path(), "/" | "/index.html") {
        return Ok(Some(assets.fetch_request(request).await?).filter(|file| file.status_code() != 404));
    }
    // The file's own validators would keep an old layout in a browser's cache.
    let init = RequestInit { redirect: RequestRedirect::Manual, ..RequestInit::new() };
    let mut page = assets.fetch(url, Some(init)).await?;
    if page.status_code() != 200 {
        return Ok(Some(page).filter(|page| page.status_code() != 404));
    }
    // A layout's text holds nothing that HTML would escape.
    let name = layout.map(|layout| layout.preset_name().map_or_else(|| layout.to_string(), Into::into));
    let mut html = page.text().await?;
    for (meta, content) in [(LAYOUT_META, name.unwrap_or_default()), (TIME_META, Date::now().as_millis().to_string())] {
        html = html.replacen(meta, &format!("{meta}{content}"), 1);
    }
    let headers = page.headers().clone();
    ["etag", "content-length"].into_iter().try_for_each(|name| headers.delete(name))?;
    Ok(Some(Response::from_bytes(html.into_bytes())?.with_headers(headers)))
}
