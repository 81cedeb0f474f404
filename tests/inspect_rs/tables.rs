//! Rows, titles and heads. `tests/inspect/tables.test.js` has summaries and annotation.

use super::*;

#[test]
fn no_text_within_a_cell_takes_the_place_of_the_title_or_heads() {
    let table = |cell: &str| {
        let rows =
            (1..=20).map(|nr| format!("{nr};1.2338{}E+18;ann;{};3\n", nr % 10, if nr == 2 { cell } else { "hi" }));
        rows.fold(String::from("Election tweets;;;;\nnr;id;user;text;likes\n"), |table, row| table + &row)
    };
    for cell in [
        "hi",
        "\"Polls are open!\nBring your ID, a pen, and a friend\"",
        "\"Find me:\r\n\r\nTwitch | YouTube | Discord\"",
    ] {
        check_firsts(&table(cell), &["twitter"; 20].join(" "));
    }
}

#[test]
fn an_id_keeps_its_line_within_a_row() {
    let text = format!("text,guild_id\n\"a\r\nsee {TWEET}\rb\",{DISCORD}\nc,{DISCORD}");
    assert_eq!(inspect(&text).iter().map(Finding::line).collect::<Vec<_>>(), [3, 4, 5]);
}

#[test]
fn a_stray_quote_takes_in_no_other_row() {
    let servers = "discord server {D}, discord server {D}, discord server {D}";
    check(&[
        ("text\tguild_id\n\"so he said\t{D}\nplain\t{D}\nand \"this\" too\t{D}", servers),
        ("text,guild_id\n\"never closed,{D}\nplain,{D}\nplain,{D}", servers),
        ("text, guild_id\n\"a, b\", {D}\nc, \"{D}\"\n \"d, e\", {D}", servers),
    ]);
}

#[test]
fn heads_may_hold_years_and_line_breaks_and_a_second_table_has_its_own() {
    check(&[
        ("guild_id,2019,2020\n{D},1,2", "discord server {D}"),
        ("name,\"Tweet\nID\"\nAnn,{T}", "twitter post {T}"),
        ("guild_id,name\n{D},a\ntweet_id;likes\n{T};2", "discord server {D}, twitter post {T}"),
        ("guild_id,name\n{D},a\n\ntweet,likes\n{T},2", "discord server {D}, twitter post {T}"),
    ]);
}
