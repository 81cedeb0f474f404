//! The SQL functions. `sql/edgeflake--*.sql` declares each under the name of its `_wrapper` symbol, and must agree with
//! the types here.

mod admin;
mod decode;
mod generate;
mod values;
