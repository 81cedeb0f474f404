//! The exports, inside wasm, where the `aes` crate takes another path than on the host.
#![cfg(target_arch = "wasm32")]

use edgeflake::ErrorCode;
use edgeflake_typed_wasm::IdType;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test]
fn a_type_seals_only_if_it_has_keys() {
    let key = (0..32).map(|byte| format!("{byte:02x}")).collect();
    let (sealed, plain) = (IdType::new("customer", Some(vec![key])).unwrap(), IdType::new("customer", None).unwrap());
    assert_eq!(sealed.digits(1).unwrap(), "4MfvWXqK9jLiED2WVzHJvL");
    assert_eq!(sealed.parse("customer_4MfvWXqK9jLiED2WVzHJvL").unwrap(), 1);
    assert_eq!(plain.digits(1).unwrap(), "00000000001");
    assert!(plain.is("customer_00000000001") && !sealed.is("customer_00000000001"));
    assert_eq!(IdType::new("customer", Some(vec![])).err().unwrap().0.code(), ErrorCode::InvalidArgument);
}
