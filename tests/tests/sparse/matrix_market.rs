//! Reading Matrix Market files.

use roc_tests::*;
use rocsparse_rs::MatrixMarket;

fn read(bytes: impl AsRef<[u8]>) -> Result<MatrixMarket> {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, bytes).expect("the file is written");
    MatrixMarket::read(&file)
}

fn text(kind: &str, body: &str) -> String {
    format!("%%MatrixMarket matrix coordinate {kind}\n{body}")
}

#[test]
fn every_field_and_symmetry() -> Result<()> {
    let cases = [
        ("real general", "2 2 4\n2 1 3e0\n1 2 5\n1 1 1.5\n1 1 0.5", [(2.0, 0.0), (5.0, 0.0), (3.0, 0.0)]),
        ("integer symmetric", "2 2 2\n1 1 2\n2 1 -3", [(2.0, 0.0), (-3.0, 0.0), (-3.0, 0.0)]),
        ("pattern symmetric", "2 2 2\n2 1\n1 1", [(1.0, 0.0); 3]),
        ("complex hermitian", "2 2 2\n2 1 3 4\n1 1 2 0", [(2.0, 0.0), (3.0, -4.0), (3.0, 4.0)]),
        ("complex symmetric", "2 2 2\n2 1 3 4\n1 1 2 0", [(2.0, 0.0), (3.0, 4.0), (3.0, 4.0)]),
    ];
    for (kind, body, values) in cases {
        let file = read(text(kind, body))?;
        assert_eq!((file.pattern.offsets(), file.pattern.columns()), (&[0, 2, 3][..], &[0, 1, 0][..]), "{kind}");
        assert_eq!(file.values, values.map(|(re, im)| Complex64::new(re, im)), "{kind}");
        assert_eq!(file.values_as::<f32>().is_err(), kind.starts_with("complex"));
    }
    assert_eq!(read(text("real skew-symmetric", "2 2 1\n2 1 3"))?.values_as::<f64>()?, [-3.0, 3.0]);
    assert_eq!(read(text("real symmetric", "2 2 1\n1 2 3"))?.values_as::<f64>()?, [3.0, 3.0]);
    assert_refused(read(text("real general", "1 1 1\n1 1 1e39"))?.values_as::<f32>(), &["1e39"]);
    assert_eq!(read(text("real general", "0 0 0"))?.pattern.height(), 0);
    Ok(())
}

#[test]
fn files_as_people_save_them_read_alike() -> Result<()> {
    let clean = text("real general", "% é\n2 3 2\n1 1 4\n2 3 5\n");
    let wide: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<u8> = clean.chars().map(|letter| letter as u8).collect();
    let retyped = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\n {}% the end", clean.replace(' ', "\t ").replace('\n', " \n\n ")),
        clean.trim_end().to_uppercase(),
    ];
    for bytes in retyped.map(String::into_bytes).into_iter().chain([wide, latin]) {
        assert_eq!(read(bytes)?, read(&clean)?);
    }
    Ok(())
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let cases = [
        ("% only a comment", "ends before its line of sizes"),
        ("2 2", "line 2, \"2 2\", is not the numbers of rows"),
        ("-2 2 1\n1 1 1", "line 2"),
        ("2 2 2\n1 1 1", "promises 2 entries, but 1 follow"),
        ("2 2 0\n1 1 1", "promises 0 entries, but 1 follow"),
        ("9 9 18446744073709551615\n1 1 1", "promises 18446744073709551615 entries"),
        ("2000000000 2000000000 1\n1 1 1", "has over 1048578 rows or columns for 1 entries"),
        ("2 3 1\n1 1 1", "is not square"),
        ("2 2 2\n2 1 1\n\n3 1 1", "line 5, \"3 1 1\", lies outside the 2 by 2 matrix"),
        ("2 2 1\n18446744073709551615 1 1", "lies outside"),
        ("2 2 2\n0 1 1\n1 1 1", "line 3, \"0 1 1\", is not a row and a column, from 1, and a number"),
        ("2 2 2\n1 1 1\n2 2", "line 4"),
        ("2 2 1\n1 1 1,5", "line 3"),
        ("2 2 1\n1 1 1 1", "line 3"),
        ("2 2 1\n1 1 \u{1b}[2J", "\\u{1b}[2J"),
        ("2 2 1\n1 1 1e999", "is not finite"),
        ("2 2 3\n1 1 1\n2 2 1e308\n2 2 1e308", "the sum of the entries at (2, 2) is not finite"),
        ("2 2 2\n2 1 1\n1 2 1", "line 4, \"1 2 1\", is in a second triangle"),
    ];
    for (body, message) in cases {
        assert_refused(read(text("real symmetric", body)), &[message]);
    }
    assert_refused(read(""), &["is empty"]);
    assert_refused(read("%%MatrixMarket matrix array real general\n1 1\n1"), &["line 1", "coordinate"]);
    assert_refused(read(text("quaternion general", "1 1 0")), &["field"]);
    assert_refused(read(text("real lopsided", "1 1 0")), &["symmetry"]);
    assert_refused(MatrixMarket::read("no such file.mtx"), &["no such file.mtx", "No such file"]);
}
