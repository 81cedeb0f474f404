use super::*;

#[test]
fn ids_are_found_in_prose_logs_and_code() {
    check(&[
        ("look at {T}, then ({D}).", "? {T}, ? {D}"),
        ("message created: {T}", "? {T}"),
        (r#"Banned: {T} {"blocked": [{T}]}"#, "? {T}, ? {T}"),
        ("deleted {T}", "? {T}"),
        ("deleted_message={T} $next", "? message {T}"),
        ("10:15:30.123 WARN order={D} took=3ms", "? {D}"),
        ("\x1b[32m{D}\x1b[0m", "? {D}"),
        ("const a = {D}n; long b = {D}L; id{D}", "? {D}, ? {D}, ? {D}"),
        (r#""first\n{D}\tsecond""#, "? {D}"),
        ("WHERE a LIKE '%421234567890123457%'", "? 421234567890123457"),
        ("q=a%20{D}", "? {D}"),
        ("{D}-{T} photo_{D}.png", "? {D}, ? {T}, ? {D}"),
        ("- {D}\n- {D}", "? {D}, ? {D}"),
    ]);
}

#[test]
fn invisible_and_foreign_characters_hide_nothing() {
    check(&[
        ("\u{feff}\u{202a}{D}\u{202c}\u{200b}", "? {D}"),
        ("17592884\u{200b}7299117063", "? {D}"),
        ("{D}\u{200b}{T}", "? {D}, ? {T}"),
        ("ID\u{200e}{D}", "? {D}"),
        ("编号{D}です، {D}😀", "? {D}, ? {D}"),
        ("送信元{D}、{D}円", "? {D}"),
        ("１７５９２８８４７２９９１１７０６３", "? {D}"),
    ]);
    assert_eq!(inspect("é\u{200b}17592884\u{ad}7299117063\u{200b}")[0].input(), "17592884\u{ad}7299117063");
}

#[test]
fn a_key_can_settle_the_platform_and_role() {
    check(&[
        (r#"{"guild_id": "{D}", "tweetId": {T}}"#, "discord server {D}, twitter post {T}"),
        ("Discord ID: {D}", "discord {D}"),
        ("author_id={D}", "? user {D}"),
        (r#"{"tweet_ids": [{T}, {T}], "other": {D}}"#, "twitter post {T}, twitter post {T}, ? {D}"),
        ("\"tweet_ids\": [\n  {T},\n  {T}\n],\n{D}", "twitter post {T}, twitter post {T}, ? {D}"),
        ("LinkedInId=7200000000123456789", "linkedin 7200000000123456789"),
        ("Discord IDs\n\n{D}", "discord {D}"),
        (r#"{"timeline_id": {T}, "created_by": {T}}"#, "? {T}, ? {T}"),
    ]);
}

#[test]
fn values_under_a_key_that_names_a_time_are_left_alone() {
    check_nothing_in(&[
        "ts={T} time_ns={T} start={T} processed={T} logged_on={T} last_login={T} ttl={T} nbf={T}",
        r#"{"createdAt": {T}, "startTimeUnixNano": "{T}", "updated": {D}}"#,
        r#"{"seen_at": {"$numberLong": "{T}"}}"#,
        r#"{"timestamps": [{T}, {T}]}"#,
        "\"timestamps\": [\n  {T},\n  {T}\n]",
        "timestamps:\n  - {T}\n  - {T}",
        "<mtime>{T}</mtime>",
        "Created at: {T}",
        "INFO started: {T}",
        "with timestamp {T}",
        "WHERE event_time >= {T}",
        "timestamp\n{T}\n{T}",
        "ticks 638766801301234567",
    ]);
}

#[test]
fn other_numbers_and_words_are_left_alone() {
    check_nothing_in(&[
        "1700000000 1700000000123 1700000000123456 1700000000123000000",
        "1700000000123456",
        "+49 30 901820 +4930901820123 004930901820123 (555) 010-9999",
        "pi is 3.14159265358979323 or 3,14159265358979323, and .{D} and {D}.25",
        "${D} €{D} {D} € {D} USD balance={D}",
        "1000000000000000000 and 9223372036854775807 and 18446744073709551615",
        "dump-20240229235959123.sql",
        "20240229235959",
        "4111111111111111",
        "IBAN AT611904300234573201",
        "offset=-{D}",
        "d41d8cd98f00b204e9800998ecf8427e da39a3ee5e6b4b0d3255bfef95601890afd80709 0f{D}ab",
        "span_id=00f067aa0ba902b7 trace_id={D} etag: 5e0be100aabbccddeeff0011 at 0x00007ffd4c3b2a10",
        "Performance\ninformation\nDataService\nCOMMUNICATION\nabcdefghjkmnpqrstvwxyzabcd\nAbstractSingletonProxyFacto",
        "watch?v=dQw4w9WgXcQ, 6.022e23 and 1.5e18 joules, 3lectromagnet",
        "",
    ]);
}

#[test]
fn column_heads_are_keys_with_any_separator() {
    for separator in [",", ";", "\t", "|", " | ", "   "] {
        let table = "Monthly export\n\nname,tweet_id,logged_at\nAda,{T},{T}\n\nBob,21,{T}".replace(',', separator);
        check(&[(&table, "twitter post {T}, twitter post 21 NO_TIME")]);
    }
    check(&[
        ("note,guild_id,time\n\"a, \"\"b\"\"\nc\",{D},{T}\n,{D},{T}", "discord server {D}, discord server {D}"),
        ("id,note\n,time\n{D},{T}", "? {D}, ? {T}"),
        ("time,text\n{T},see {T}", "? {T}"),
        ("row,guild_id\n1,{D}\n2,=\"{D}\"\n3,'{D}", "discord server {D}, discord server {D}, discord server {D}"),
        ("time\t{T}\nx\t{D}", "? {T}, ? {D}"),
        ("\"created\": \"yesterday\",\n{T},", "? {T}"),
        ("what time is it\nsee {T} here", "? {T}"),
        ("Total orders\n{D}", "? {D}"),
    ]);
}

#[test]
fn lines_are_counted_with_any_line_end() {
    let text = format!("{DISCORD}\r\n\r\n{DISCORD}\r{DISCORD}\n\n{DISCORD} {DISCORD}");
    assert_eq!(inspect(&text).iter().map(Finding::line).collect::<Vec<_>>(), [1, 3, 4, 6, 6]);
}

#[test]
fn one_very_long_line_loses_no_id_and_no_key() {
    for (item, ids) in [
        (r#"{"ts":{T},"id":{D}},"#, 1),
        ("{D},", 1),
        ("ts: {T} id: {D} ", 1),
        ("{D}、", 1),
        ("x.com/a/status/{D}\t", 1),
    ] {
        let text = item.replace("{D}", DISCORD).replace("{T}", TWEET).repeat(12_000);
        let findings = inspect(&text);
        assert_eq!(findings.len(), 12_000 * ids, "{item}");
        assert!(findings.iter().all(|finding| finding.input() == DISCORD && finding.line() == 1), "{item}");
    }
    assert_eq!(inspect(&format!("{{\"times\":[{}]}}", [TWEET; 12_000].join(","))), []);
    assert_eq!(inspect(&("7".repeat(3 << 15) + DISCORD)), []);
}

#[test]
fn text_past_the_limit_is_refused() {
    let text = " ".repeat(edgeflake::inspect::MAX_TEXT_BYTES + 1);
    assert_eq!(inspector().inspect(&text).unwrap_err().code(), edgeflake::ErrorCode::TooLarge);
}
