//! Bench lines, run one at a time and as a log, on the CPU.

use std::fs;
use std::path::Path;
use std::process::Command;

use rocblas_rs::prelude::*;
use rocblas_rs::{adjoint, axpy, gemm, rotm};
use rocsolver_rs::posv;

const PROGRAM: &str = env!("CARGO_BIN_EXE_roc-bench");

/// Whether it succeeded, its output and its errors. The bench layers go to the file `log` of `folder`.
fn run(program: impl AsRef<Path>, folder: &Path, arguments: &str) -> (bool, String, String) {
    let mut command = Command::new(program.as_ref());
    command.args(arguments.split_whitespace()).current_dir(folder).env("ROC_RS_DEVICE", "cpu");
    for library in ["ROCBLAS", "ROCSOLVER", "ROCSPARSE"] {
        command.env(format!("{library}_LAYER"), "2").env(format!("{library}_LOG_BENCH_PATH"), "log");
    }
    let output = command.output().expect("it starts");
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into();
    (output.status.success(), text(&output.stdout), text(&output.stderr))
}

/// Lines as the bench layer writes them.
const LINES: &str = "\
./rocblas-bench -f axpy_batched -r f32_r -n 1000 --alpha 2 --incx 1 --incy 1 --batch 3
./rocblas-bench -f axpy -r f16_r -n 33 --alpha -0.5 --incx 0 --incy -2
./rocblas-bench -f axpy -r f64_r -n 50 --alpha 1e-07 --incx 1 --incy 0
./rocblas-bench -f axpy_strided_batched -r f32_c -n 12 --alpha 0.5 --alphai -2 --incx 1 --stride_x 0 --incy 3 --stride_y 1 --batch 3
./rocblas-bench -f axpy_strided_batched -r f64_c -n 5 --alpha 1 --incx -1 --stride_x 2 --incy 1 --stride_y -7 --batch 4
./rocblas-bench -f axpy_batched -r f32_r -n 0 --alpha 1 --incx 1 --incy 1 --batch 2 --strided_x 4
./rocblas-bench -f rotm -r f64_r -n 9 --incx 0 --incy 2
./rocblas-bench -f rotm_strided_batched -r f32_r -n 9 --incx 1 --stride_x 9 --incy -1 --stride_y 10 --batch_count 2
./rocblas-bench -f rotm_batched -r f32_r -n 9 --incx 1 --incy 1 --batch_count 2 --strided_param 0
./rocblas-bench -f rotmg -r f32_r
./rocblas-bench -f rotmg_batched -r f64_r --batch_count 7 --strided_y 0
./rocblas-bench -f rotmg_strided_batched -r f64_r --batch_count 3 --stride_a 1 --stride_b 2 --stride_c 6 --stride_x 3 --stride_y 4
./rocblas-bench -f scal_batched -r f64_c -n 4 --alpha 3 --incx 2 --batch_count 3
./rocblas-bench -f dot -r f32_c -n 100000 --incx 1 --incy -1
./rocblas-bench -f dotc_batched -r f64_c -n 40 --incx 1 --incy 1 --batch_count 2
./rocblas-bench -f nrm2_strided_batched -r f32_r -n 40 --incx 2 --stride_x 1 --batch_count 2
./rocblas-bench -f gemm_batched -r f64_r --transposeA N --transposeB T -m 2 -n 3 -k 4 --alpha 1 --lda 2 --ldb 5 --beta 0 --ldc 3 --batch_count 2 --strided_a 0 --order_c R
./rocblas-bench -f herk -r f32_c --uplo L --transposeA C -n 3 -k 2 --alpha 2 --lda 2 --beta 1 --ldc 3
./rocblas-bench -f trsm_strided_batched -r f32_r --side R --uplo U --transposeA N --diag U -m 2 -n 3 --alpha 1 --lda 3 --stride_a 9 --ldb 4 --stride_b 2 --batch_count 2
./rocsolver-bench -f posv_batched -r d --uplo L -n 6 --nrhs 2 --lda 8 --ldb 6 --batch_count 3
./rocsolver-bench -f potrf_strided_batched -r c --uplo U -n 5 --lda 20 --strideA 5 --batch_count 4
./rocsolver-bench -f potrs_batched -r s --uplo U -n 3 --nrhs 2 --lda 3 --ldb 2 --batch_count 2 --strided_a 9 --order_b R
./rocsolver-bench -f potri -r z --uplo L -n 4 --lda 4";

#[test]
fn a_line_makes_the_call_that_writes_it() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    for line in LINES.lines() {
        let (success, output, errors) = run(PROGRAM, folder.path(), &format!("{line} -v 1 -i 1 -j 1"));
        assert!(success && output.contains("error"), "{line}: {output}{errors}");
        assert_eq!(fs::read_to_string(folder.path().join("log"))?.lines().last(), Some(line));
    }
    Ok(())
}

#[test]
fn what_a_program_logged_is_replayed_and_ranked() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let (path, mut handle) = (folder.path().join("log"), Handle::on(Device::CPU)?);
    let sink = Sink::file(&path)?;
    handle.set_logging(Logging::off().trace(sink.clone()).bench(sink.clone()).profile(&Profile::new(sink)).levels(3));
    let (mut x, mut y) = (vec![1.0_f32; 40_000], vec![2.0; 40_000]);
    rotm(&handle, x[..2].vectors_mut(1)?, y[..2].view_mut(Layout::interleaved(1, 2))?, [0.0; 5])?;
    for _ in 0..1000 {
        axpy(&handle, 0.25, x.vectors(8)?.reversed(), y.vectors_mut(8)?)?;
    }
    let a = x[..6].matrices(3, 2)?;
    gemm(&handle, 1.0, a, adjoint(a), 0.0, y[..9].matrices_mut(3, 3)?.transposed())?;
    posv(&handle, Upper, x[..5].matrices_mut(1, 1)?, y[..5].matrices_mut(1, 1)?)?.check()?;
    drop(handle);

    let written = fs::read(&path)?;
    let (success, output, errors) = run(PROGRAM, folder.path(), "replay log");
    let rows: Vec<Vec<_>> = output.lines().skip(3).map(|row| row.split_whitespace().collect()).collect();
    assert!(success && errors.is_empty() && rows.len() == 5, "{output}{errors}");
    assert_eq!([rows[0][2], rows[0][4], rows[0][6], rows[4][1]], ["1000", "4", "axpy_strided_batched", "1003"]);
    assert!(rows[..4].is_sorted_by(|a, b| a[0].parse::<f64>().unwrap() >= b[0].parse().unwrap()));
    assert_eq!(fs::read(&path)?, written, "the environment's own logging must not touch the log");
    Ok(())
}

#[test]
fn lines_that_cannot_run_are_reported_and_the_rest_run() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let refused = [
        ("touch made", "\"touch made\" is not a bench command"),
        ("./rocblas-bench -f axpy -n 1; touch made", "\"touch\" stands where a flag should"),
        ("./rocblas-bench -f axpy -n $(touch${IFS}made)", "-n cannot be \"$(touch${IFS}made)\""),
        ("./rocblas-bench -f gemv", "there is no routine \"gemv\""),
        ("./rocblas-bench -f rotm -r f32_c", "rotm takes f32_r, f64_r"),
        ("./rocblas-bench -f axpy --inxc 2", "axpy has no flag \"--inxc\""),
        ("./rocblas-bench -f axpy -n", "\"-n\" needs a value"),
        ("./rocblas-bench -f axpy -n 9223372036854775807 --incx 9", "overflow"),
        ("./rocblas-bench -f axpy -n 100000000000000000", "no room"),
        ("./rocblas-bench -f axpy_strided_batched -n 4 --stride_y 3 --batch 2", "overlap"),
        ("./rocsolver-bench -f potrf -r d --uplo F -n 2", "--uplo is 'F', but must be U or L"),
        ("./rocsolver-bench -f posv -r d -n -1", "-n is -1, but must be at least 0"),
        ("./rocsolver-bench -f posv -r d -n 4 --lda 3", "3 is less than 4"),
        ("\u{1b}[2J", "\"\\u{1b}[2J\" is not"),
    ];
    let good = "./rocblas-bench --api 1 -f axpy -r f32_r -n -1 --alpha nan --incx 1 --incy 1 --atomics_not_allowed ";
    let lines = refused.map(|(line, _)| line).join("\r\n");
    fs::write(folder.path().join("saved"), format!("\u{feff}{good}\r\n{lines}\r\n\r\n{good}"))?;

    let (success, output, errors) = run(PROGRAM, folder.path(), "replay saved");
    assert!(!success && output.contains("-f axpy -r f32_r -n -1"), "{output}");
    assert!(errors.ends_with("error: 14 of the lines of saved could not be run\n"), "{errors}");
    for ((number, (_, cause)), error) in (2..).zip(refused).zip(errors.lines()) {
        assert!(error.starts_with(&format!("line {number}: ")) && error.contains(cause), "{error}");
    }
    assert_eq!(fs::read_dir(folder.path())?.count(), 1);
    Ok(())
}

#[test]
#[cfg(unix)]
fn it_answers_to_the_names_of_amds_programs() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    for library in ["rocblas", "rocsolver", "rocsparse"] {
        std::os::unix::fs::symlink(PROGRAM, folder.path().join(format!("{library}-bench")))?;
    }
    let says = |library: &str, arguments: &str, expected: &[&str]| {
        let (_, output, errors) = run(folder.path().join(format!("{library}-bench")), folder.path(), arguments);
        let text = output + &errors;
        assert!(expected.iter().all(|words| text.contains(words)), "{arguments}: {text}");
    };
    says("rocblas", "-f rotm", &["N,incx,incy,cold_iters,hot_iters,rocblas-Gflops,rocblas-GB/s,us\n128,1,1, 2, 10, "]);
    says(
        "rocblas",
        "--function=axpy_strided_batched -r c --alphai 2 --lda 9 --verify 1",
        &[
            "N,alpha,incx,incy,stride_x,stride_y,batch_count,cold_iters,",
            ",us,CPU-Gflops,CPU-us,norm_error_1\n128,(1: 2),1,1,16384,16384,1, 2, 10, ",
        ],
    );
    says("rocblas", "-f posv -n 4", &["there is no routine \"posv\""]);
    says("rocblas", "--help", &["-f rotmg[_batched|_strided_batched]"]);
    says("rocblas", "-f axpy --help", &["--incy               1"]);
    says(
        "rocsolver",
        "-f posv_strided_batched -n 4 --ldb 5",
        &[
            "\nArguments:\n============================================\nuplo            n               nrhs   ",
            "4               5               16              20              1              \n",
            "cpu_time_us     gpu_time_us    \n",
        ],
    );
    says("rocsolver", "-f potrf", &["-n must be given"]);
    says("rocsolver", "-f potrf -n 4 --mem_query 1", &["0 bytes"]);
    says("rocsolver", "-f potrf -n 4 --perf 1 --profile 1 -i 3", &["rocsolver_potrf_template: Calls: 5,"]);
    says("rocsparse", "-f gtsv_interleaved_batch", &["M                batch_count_A    batch_stride     GB/s   "]);
    Ok(())
}
