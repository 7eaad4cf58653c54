//! The program as a user runs it, on the CPU.

use std::process::Command;

/// Whether it succeeded, and all that it printed.
fn roc_bench(device: &str, arguments: &str) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roc-bench"));
    let output = command.args(arguments.split_whitespace()).env("ROC_RS_DEVICE", device).output().expect("it starts");
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

#[track_caller]
fn assert_says(arguments: &str, succeeds: bool, words: &str) {
    let (success, text) = roc_bench("cpu", arguments);
    assert!(success == succeeds && text.contains(words), "`{arguments}` gave {success}, and not `{words}`:\n{text}");
}

#[test]
fn each_command_runs() {
    assert_says("", true, "Every answer is right");
    assert_says("devices", true, "* cpu");
    assert_says("startup 4", true, "warm cache");
    assert_says("compare posv-few --check --case n=32", true, "Every answer is right");
    assert_says("cholesky potrs -n 0,5 --batch 0,2 --nrhs 0,3 --upper --padding 1", true, "n=5 nrhs=3 batch=2");
}

#[test]
fn an_empty_problem_is_one_member_and_has_no_peer() {
    let (success, text) = roc_bench("cpu", "cholesky -n 0");
    assert!(success && text.contains("n=0 nrhs=1 batch=1 ") && text.contains("absent"), "{text}");
}

#[test]
fn compare_prints_an_object_for_each_case() {
    let (success, text) = roc_bench("cpu", "compare posv-few --case n=32 --json");
    let objects = text.lines().filter_map(|line| serde_json::from_str(line).ok());
    let cases: Vec<serde_json::Value> = objects.collect();
    assert!(success && cases.len() == 2, "{text}");
    for case in cases {
        assert!(["band", "case", "device", "peer"].iter().all(|key| case[key].is_string()), "{case}");
        assert!(["ours_us", "peer_us", "floor_us", "error"].iter().all(|key| case[key].as_f64() > Some(0.0)), "{case}");
    }
}

#[test]
fn a_file_is_solved_or_refused_with_the_cause() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    for (kind, body, options, succeeds, words) in [
        ("real symmetric", "2 2 3\n1 1 4\n2 1 2\n2 2 10", "", true, "posv f64 lower n=2"),
        ("complex hermitian", "2 2 3\n1 1 4 0\n2 1 2 1\n2 2 10 0", "--upper", true, "posv c64 upper n=2"),
        ("complex hermitian", "1 1 1\n1 1 4 0", "-r f32", false, "is complex"),
        ("real symmetric", "2 2 3\n1 1 4\n2 1 2\n2 2 1", "", false, "not positive definite at pivot 2"),
        ("real general", "2 2 3\n1 1 4\n2 1 2\n2 2 10", "", false, "(2, 1) is 2"),
        ("real general", "2 3 1\n1 1 4", "", false, "2 by 3"),
    ] {
        let path = folder.path().join("matrix.mtx");
        std::fs::write(&path, format!("%%MatrixMarket matrix coordinate {kind}\n{body}\n"))?;
        assert_says(&format!("cholesky --no-peers {options} --mtx {}", path.display()), succeeds, words);
    }
    Ok(())
}

#[test]
fn bad_requests_are_named() {
    assert_says("compare posv-tinny", false, "posv-tiny");
    assert_says("compare --case n=12345", false, "n=12345");
    assert_says("cholesky -n 99999999999", false, "overflow");
    let (success, text) = roc_bench("abacus", "");
    assert!(!success && text.contains("`abacus` names no device"), "{text}");
}

#[test]
fn block_sparse_problems_from_files_and_patterns() {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    let with_file = |arguments: &str| format!("{arguments} --mtx {}", file.path().display());
    let text = "%%MatrixMarket matrix coordinate complex hermitian\n3 3 4\n1 1 4 0\n2 2 5 0\n3 3 6 0\n3 1 1 2\n";
    std::fs::write(&file, text).expect("the file is written");
    for routine in ["bsrsm", "analysis", "bsrilu0", "bsrmv", "csr2bsr"] {
        let arguments = format!("bsr {routine} --no-peers --pattern long-rows:300 --block 2 --upper --transpose");
        assert_says(&with_file(&arguments), true, &format!("{routine} c64"));
    }
    assert_says("compare cpu-bsrsm --case band:1024", true, "faer");
    assert_says(&with_file("-f bsrsm -r z -k 2 -v 1"), true, "mtx");
    assert_says(&with_file("-f bsrsm -r d"), false, "a complex matrix in a real precision");
    assert_says("-f bsrsm -m 99999999999", false, "blocks at most");
    std::fs::write(&file, text.replace("hermitian\n3 3", "general\n3 4")).expect("the file is written");
    assert_says(&with_file("bsr --block 2"), false, "3 by 4");
    std::fs::write(&file, text.replace("3 3 6", "3 3 0")).expect("the file is written");
    assert_says(&with_file("bsr --block 2"), false, "block row 1 has a zero pivot");
    std::fs::write(&file, text.replace("3 3 4", "3 3 4000000000000")).expect("the file is written");
    assert_says(&with_file("bsr"), false, "promises 4000000000000 entries, but 4 follow");
}

#[test]
fn block_sparse_bench_lines_replay_as_the_same_call() {
    let lines = [
        "-f bsrsm -r z -m 90 --direction 1 --transposeA C --transposeB T -k 3 --alpha 2 --alphai -1 --blockdim 3 \
         --uplo U --diag U --indexbaseA 0 --mixed_orders 1 --links 25 --levels 6",
        "-f bsrilu0 -r s -m 90 --direction 0 --blockdim 3 --links 25 --levels 6",
        "-f bsrmv -r d -m 90 --direction 1 --blockdim 3 --alpha 2 --beta 0.5 -n 30 --nnzb 77",
    ];
    for line in lines {
        let mut command = Command::new(env!("CARGO_BIN_EXE_roc-bench"));
        command.args(line.split_whitespace()).env("ROC_RS_DEVICE", "cpu").env("ROCSPARSE_LAYER", "2");
        let output = command.output().expect("it starts");
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && log.contains(&format!("./rocsparse-bench {line}")), "{line} gave:\n{log}");
    }
}
