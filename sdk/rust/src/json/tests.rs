use super::{Error, Json};

const SAMPLE: &str =
    r#"{"b":[null,true,false,{},[]],"a":-0.10e+3,"id":123456789012345678901,"é":"\"\\\u0001😀"}"#;

fn parse(text: &str) -> Result<Json, Error> {
    Json::parse(text.as_bytes())
}

#[test]
fn order_and_digits_survive() {
    assert_eq!(parse(SAMPLE).unwrap().to_string(), SAMPLE);
}

#[test]
fn space_is_skipped() {
    let spaced = parse(" {\r\n\t\"a\" : [ 1 , { } ] , \"b\" : [ ] } ").unwrap();
    assert_eq!(spaced.to_string(), r#"{"a":[1,{}],"b":[]}"#);
}

#[test]
fn escapes_are_decoded() {
    let text = parse(r#""\/\b\f\n\r\t\u00E9\ud83d\ude00 \ud83d\n\ude00""#).unwrap();
    assert_eq!(text.as_str(), Some("/\x08\x0c\n\r\té😀 \u{fffd}\n\u{fffd}"));
}

#[test]
fn errors_give_the_place() {
    let cases = [
        ("", 0),
        ("nul", 0),
        ("+1", 0),
        ("01", 1),
        ("-", 1),
        ("1.", 2),
        ("1e+", 3),
        ("1 2", 2),
        ("[1,]", 3),
        ("[,1]", 1),
        ("[1", 2),
        ("{a:1}", 1),
        (r#"{"a"1}"#, 4),
        (r#"{"a":1,}"#, 7),
        ("\"a", 2),
        ("\"\n\"", 1),
        (r#""\x""#, 2),
        (r#""\u+123""#, 3),
        (r#""\u123é""#, 3),
    ];
    for (text, at) in cases {
        assert_eq!(parse(text), Err(Error::Syntax(at)), "{text}");
    }
    assert_eq!(Json::parse(b"\"\xff\""), Err(Error::Encoding(1)));
}

#[test]
fn depth_is_bounded() {
    assert!(parse(&("[".repeat(128) + &"]".repeat(128))).is_ok());
    assert_eq!(parse(&"[".repeat(100_000)), Err(Error::Depth(128)));
}

#[test]
fn indexing_never_panics() {
    let value = parse(r#"{"a":1,"a":2,"b":-1}"#).unwrap();
    assert_eq!((value["a"].as_u64(), value["b"].as_u64()), (Some(2), None));
    assert_eq!(value["a"]["x"]["y"], Json::Null);
}

#[test]
fn only_finite_numbers_are_written() {
    assert_eq!(
        Json::from_iter([1.5, f64::NAN, f64::INFINITY]).to_string(),
        "[1.5,null,null]"
    );
}

#[test]
fn a_mutated_document_is_refused_or_round_trips() {
    let mut seed = 1u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        for _ in 0..=below(3) {
            let (at, from) = (below(bytes.len()), below(SAMPLE.len()));
            let (removed, added) = (below(2), below(4));
            bytes.splice(at..at + removed, SAMPLE.bytes().skip(from).take(added));
        }
        if let Ok(value) = Json::parse(&bytes) {
            assert_eq!(parse(&value.to_string()), Ok(value));
            accepted += 1;
        }
    }
    assert!(accepted > 1000, "only {accepted} mutants were JSON");
}
