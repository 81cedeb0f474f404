use edgeflake::{Error, error};
use js_sys::{Reflect, Uint8Array};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReadableStreamDefaultReader, Request};

const MAX_BODY_LEN: usize = 4096;
const TWO_TO_64: f64 = (1_u128 << 64) as f64;

/// A request's JSON object, read no further than the limit. An empty body is `{}`. `example` is for the error.
pub async fn json<T: DeserializeOwned>(request: &Request, example: &str) -> Result<T, Error> {
    let unread = |_| error!(InvalidArgument, "the request's body ended early");
    let bytes = read(request).await.map_err(unread)?;
    let bytes = bytes.ok_or_else(|| error!(TooLarge, "a request's body is at most {MAX_BODY_LEN} bytes"))?;
    let invalid =
        |cause: &dyn std::fmt::Display| error!(InvalidArgument, "the body must be JSON like {example}: {cause}");
    // Some Windows tools put a byte order mark first.
    let mut object: Map<String, Value> = match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii()
    {
        [] => Map::new(),
        bytes @ [b'{', ..] => serde_json::from_slice(bytes).map_err(|cause| invalid(&cause))?,
        _ => return Err(invalid(&"it is not an object")),
    };
    // In JSON `1.0` is the integer 1, and some languages write it so.
    for value in object.values_mut().filter(|value| value.is_f64()) {
        if let Some(whole) = value.as_f64().filter(|number| number.fract() == 0.0 && (0.0..TWO_TO_64).contains(number))
        {
            *value = (whole as u64).into();
        }
    }
    serde_json::from_value(object.into()).map_err(|cause| invalid(&cause))
}

async fn read(request: &Request) -> Result<Option<Vec<u8>>, JsValue> {
    let mut bytes = Vec::new();
    let Some(stream) = request.body() else { return Ok(Some(bytes)) };
    let reader: ReadableStreamDefaultReader = stream.get_reader().unchecked_into();
    while let Ok(chunk) = Reflect::get(&JsFuture::from(reader.read()).await?, &"value".into())?.dyn_into::<Uint8Array>()
    {
        if bytes.len() + chunk.length() as usize > MAX_BODY_LEN {
            reader.release_lock();
            return Ok(None);
        }
        bytes.extend(chunk.to_vec());
    }
    Ok(Some(bytes))
}
