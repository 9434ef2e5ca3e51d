use scenegate_unity_files::{Guid, ReadError, Reference, Shape, UnityFile, Value, known, text_guids};

const HEAD: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &1\nMonoBehaviour:\n";

fn parse(fields: &str) -> UnityFile {
    UnityFile::parse(format!("{HEAD}{fields}").into_bytes()).unwrap()
}

fn error(bytes: impl Into<Vec<u8>>) -> ReadError {
    UnityFile::parse(bytes.into()).unwrap_err()
}

fn leaves(file: &UnityFile) -> Vec<String> {
    let mut leaves = Vec::new();
    file.first_body().for_each_leaf(&mut |trail| {
        leaves.push(format!("{}={}", Value::field_path(trail), trail.last().unwrap().1.text()));
    });
    leaves
}

#[test]
fn scalars_read_as_unity_wrote_them_with_either_line_ending() {
    for (saved, text) in [
        ("Object #1", "Object #1"),
        ("No", "No"),
        ("", ""),
        ("a:b, {c}", "a:b, {c}"),
        ("'ends in a space '", "ends in a space "),
        ("'it''s \\n'", "it's \\n"),
        ("one\n    two\n\n    three", "one two\nthree"),
        ("'line\n\n'", "line\n"),
        ("'a\n\n    b: c'", "a\nb: c"),
        (r#""90\xB0 \u00E9 \"q\" \\""#, "90° é \"q\" \\"),
        (r#""\U0001F600\uD83D\uDE00\uD83D""#, "😀😀\u{fffd}"),
        ("\"joined\\\n    \\ up\"", "joined up"),
        ("敵 😀", "敵 😀"),
    ] {
        let fields = format!("  value: {saved}\n  next: 1\n");
        for fields in [fields.replace('\n', "\r\n"), fields] {
            assert_eq!(leaves(&parse(&fields)), [format!("value={text}"), "next=1".into()], "{fields:?}");
        }
    }
}

#[test]
fn keys_may_repeat_or_be_empty_and_lists_may_nest() {
    let file = parse(
        "  map:\n    data:\n      first: a\n    data:\n      first: b\n  list:\n  - : empty\n    x: 1\n  - - 2\n    - 3\n  \
         -\n  - {a: 4,\n    b: [5, '6,']}\n  'a: b': 7\n  near clip plane: 8",
    );
    let expected = "map.data.first=a map.data.first=b list[0][0]=empty list[0].x=1 list[1][0]=2 list[1][1]=3 list[2]= \
                    list[3].a=4 list[3].b[0]=5 list[3].b[1]=6, a: b=7 near clip plane=8";
    assert_eq!(leaves(&file).join(" "), expected);
    assert_eq!(file.first_body().get("absent").get("deeper").shape(), Shape::Absent);
}

#[test]
fn headers_and_references_hold_signed_64_bit_ids() {
    let text = "\u{feff}--- !u!1660057539 &-9223372036854775808 stripped\r\nThing:\r\n  \
                to: {fileID: -1, guid: 0000000000000000E000000000000000,\r\n    type: 0}\r\n";
    let file = UnityFile::parse(text.into()).unwrap();
    let document = file.document(i64::MIN).unwrap();
    assert_eq!((document.class_id, document.stripped, document.type_name()), (1_660_057_539, true, "Thing"));
    let reference = document.body.get("to").reference().unwrap();
    assert_eq!(reference.file_id, -1);
    assert!(reference.guid.unwrap().is_built_in());
}

#[test]
fn a_line_of_several_megabytes_is_one_value() {
    let data = "0f".repeat(2 << 20);
    assert_eq!(parse(&format!("  data: {data}\n")).first_body().get("data").text(), data);
}

#[test]
fn a_file_that_is_not_unity_text_says_what_it_is() {
    assert_eq!(error(""), ReadError::Empty);
    assert_eq!(error(*b"\0\0\x0f\xa0\0\0\0\x11"), ReadError::Binary);
    assert_eq!(error(*b"\xff\xfe%\0Y\0"), ReadError::Utf16);
    assert_eq!(error("version https://git-lfs.github.com/spec/v1\n"), ReadError::LfsPointer);
    assert_eq!(error("{\"json\": true}"), ReadError::NotYaml);
    assert_eq!(error(format!("{HEAD}<<<<<<< HEAD\n  a: 1\n=======\n  a: 2\n>>>>>>> b\n")), ReadError::Conflict(5));
}

#[test]
fn broken_syntax_names_its_line() {
    let deep = format!("  a: {}", "[".repeat(100_000));
    for (fields, line) in [
        ("  a: 'open\n--- !u!1 &2\nB:\n  c: 'x'\n", 5),
        ("  a: 1\n  b: {x: 1\n  c: {x: 2}\n", 7),
        ("  a: 1\n  no colon\n", 6),
        ("  a: 1\n    b: 2\n", 6),
        ("  a:\n      b: 1\n    c: 2\n", 7),
        ("  a: 1\n--- !u!1\n", 6),
        (&deep, 5),
    ] {
        let error = error(format!("{HEAD}{fields}"));
        assert!(matches!(error, ReadError::Syntax { line: found, .. } if found == line), "{error}");
    }
}

#[test]
fn a_guid_is_exactly_32_digits_and_has_its_nibbles_swapped_in_binary() {
    let digits = "0123456789abcdef0123456789abcdef";
    let text = format!("{digits}00 \"GUID:{}\" {}", digits.to_uppercase(), digits.replacen('0', "", 1));
    let guid = Guid::parse(digits).unwrap();
    assert_eq!(text_guids(text.as_bytes()).collect::<Vec<_>>(), [(41, guid)]);
    assert!(guid.to_binary().starts_with(&[0x10, 0x32, 0x54]));
}

#[test]
fn a_class_in_the_old_ui_library_is_known_by_its_hashed_id() {
    let script = Reference { file_id: -765_806_418, guid: Guid::parse("f70555f144d8491a825f0804e09c671c") };
    assert_eq!(known::script(script), Some("UnityEngine.UI.Image"));
}
