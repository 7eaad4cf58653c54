//! The program under the names of AMD's three, with their flags and columns.

use std::os::unix::process::CommandExt;
use std::process::Command;

/// What a line of a bench log prints, which must succeed.
#[track_caller]
fn run(line: &str) -> String {
    let (name, flags) = line.split_once(' ').expect("a name and flags");
    let mut command = Command::new(env!("CARGO_BIN_EXE_roc-bench"));
    let output = command.arg0(name).args(flags.split(' ')).env("ROC_RS_DEVICE", "cpu").output().expect("it starts");
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("text")
}

/// Each line with one space between its words.
fn rows(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn rocblas_bench_prints_a_header_and_a_row() {
    let results = "cold_iters,hot_iters,rocblas-Gflops,rocblas-GB/s,us";
    for (flags, names, values) in [
        ("-f rotm -r f64_r -n 9 --incx 1 --incy 2", "N,incx,incy", "9,1,2, 2, 10, "),
        (
            "-f axpy_batched -r f32_c -n 12 --alpha 0.5 --alphai -2 --incx 1 --incy -1 --batch 3 -i 4 -j 1",
            "N,alpha,incx,incy,batch_count",
            "12,(0.5: -2),1,-1,3, 1, 4, ",
        ),
        (
            "--api 1 -f axpy_strided_batched -r f16_r --atomics_not_allowed",
            "N,alpha,incx,incy,stride_x,stride_y,batch_count",
            "128,1,1,1,16384,16384,1, 2, 10, ",
        ),
    ] {
        let text = run(&format!("./rocblas-bench {flags}"));
        assert!(text.starts_with(&format!("{names},{results}\n{values}")) && text.lines().count() == 2, "{text}");
    }
    assert!(run("rocblas-bench --version").starts_with("rocblas version 4.4."));
    let verified = run("rocblas-bench -f trsm -r f64_c --side R -m 3 -n 5 -v 1");
    assert!(verified.contains(&format!("{results},CPU-Gflops,CPU-us,norm_error_1\n")), "{verified}");
}

#[test]
fn rocsolver_bench_prints_two_sections() {
    let text = run("./rocsolver-bench -f posv_strided_batched -r d --uplo L -n 6 --lda 8 --batch_count 3 -v 1");
    let (rows, rule) = (rows(&text), "=".repeat(44));
    let arguments = ["uplo n nrhs lda ldb strideA strideB batch_c", "L 6 6 8 6 48 36 3"];
    assert_eq!(rows[2..8], ["", &rule, "Arguments:", &rule, arguments[0], arguments[1]]);
    assert_eq!(rows[8..13], ["", &rule, "Results:", &rule, "cpu_time_us gpu_time_us error"]);
    assert!(text.contains("\nuplo            n               nrhs "), "{text}");

    assert!(run("rocsolver-bench -f potrf -n 5 --perf 1").trim().parse::<f64>().is_ok());
    assert!(run("rocsolver-bench -f posv -n 5 --mem_query 1").starts_with("0 bytes"));
    for flags in ["-f posv -n 0", "-f potrs -n 3 --nrhs 0", "-f potrf_batched -n 3 --batch_count 0"] {
        assert_eq!(run(&format!("rocsolver-bench {flags}")), "Quick return: the problem is empty.\n");
    }
}

#[test]
fn rocsolver_bench_checks_the_reports_of_singular_members() {
    for routine in ["potrf", "posv_batched", "potri_strided_batched", "potrs"] {
        let text = run(&format!("rocsolver-bench -f {routine} -r z -n 9 --batch_count 8 --singular 1 -v 1"));
        assert!(text.contains("error"), "{text}");
    }
}

#[test]
fn rocsparse_bench_prints_two_rows() {
    let bsrsm = "M nnz_A nrhs bdim_A alpha pivot transA transX diag_type fill_mode analysis_policy solve_policy";
    for (flags, names, first_values) in [
        ("gtsv_interleaved_batch -m 9 --batch_count 5", "M batch_count_A batch_stride GB/s", "9 5 128 "),
        ("bsrsm -r d -m 30 -k 2 --blockdim 3 --uplo U", &format!("{bsrsm} GFlop/s GB/s analysis msec"), "30 "),
        ("csr2bsr -m 10 -n 7 --indexbaseB 1", "M N Mb Nb bdim_A nnzb_A GB/s", "10 7 5 4 2 "),
    ] {
        let rows = rows(&run(&format!("./rocsparse-bench -f {flags}")));
        assert_eq!(rows[0], format!("{names} msec iter verified function import ctype itype jtype"));
        assert!(rows.len() == 2 && rows[1].starts_with(first_values), "{rows:?}");
    }
}
