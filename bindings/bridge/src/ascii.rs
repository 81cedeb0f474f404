//! Short text of a fixed length. As arguments of `String.fromCharCode` it crosses several times sooner than a `String`.

macro_rules! from_char_codes {
    ($name:ident, $len:literal: $($code:ident)+) => {
        pub fn $name([$($code),+]: [u8; $len]) -> js_sys::JsString {
            #[wasm_bindgen::prelude::wasm_bindgen]
            extern "C" {
                #[wasm_bindgen(js_namespace = String, js_name = fromCharCode)]
                fn $name($($code: u8),+) -> js_sys::JsString;
            }
            $name($($code),+)
        }
    };
}

from_char_codes!(of_11, 11: a b c d e f g h i j k);
from_char_codes!(of_22, 22: a b c d e f g h i j k l m n o p q r s t u v);
from_char_codes!(of_26, 26: a b c d e f g h i j k l m n o p q r s t u v w x y z);
from_char_codes!(of_36, 36: a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad ae af ag ah ai aj);
