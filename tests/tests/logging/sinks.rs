//! Destinations that are set in code.

use std::sync::Mutex;
use std::{fs, io, thread};

use roc_tests::*;
use rocblas_rs::{axpy, scal};
use rocsolver_rs::potrf;

fn scale(logging: Logging, n: usize) -> Result<()> {
    let mut handle = Handle::on(Device::CPU)?;
    handle.set_logging(logging);
    scal(&handle, 2.0, vec![1.0_f32; n].vector_mut())
}

fn bench_line(n: usize) -> String {
    format!("./rocblas-bench -f scal -r f32_r -n {n} --alpha 2 --incx 1\n")
}

#[test]
fn lines_stay_whole_across_threads_and_handles() {
    const THREADS: usize = 8;
    const CALLS: usize = 20;
    on_every_device(|handle| {
        let (device, log) = (handle.device(), Log::default());
        let sink = log.sink();
        let logging = Logging::off().trace(sink.clone()).bench(sink.clone()).profile(&Profile::new(sink));
        let work = |n: usize| {
            let mut handle = Handle::on(device)?;
            handle.set_logging(logging.clone());
            let (x, mut y, mut a) = (handle.upload(&vec![1.0_f32; n])?, handle.zeros(n)?, handle.upload(&[1.0_f32])?);
            for _ in 0..CALLS {
                axpy(&handle, n as f32, x.vector(), y.vector_mut())?;
                potrf(&handle, Lower, a.matrices_mut(1, 1)?)?.check()?;
            }
            assert_eq!(y.download()?, vec![(CALLS * n) as f32; n]);
            Ok(())
        };
        thread::scope(|scope| {
            let threads: Vec<_> = (1..=THREADS).map(|n| scope.spawn(move || work(n))).collect();
            threads.into_iter().try_for_each(|thread| -> Result<()> { thread.join().unwrap() })
        })?;
        drop(logging);

        let mut rest = redacted(&log.text());
        let mut take = |times: usize, lines: String| {
            assert_eq!(rest.matches(&lines).count(), times, "{lines}");
            rest = rest.replace(&lines, "");
        };
        let rule = |event| format!("------- {event} rocsolver_spotrf trace tree -------\n");
        let stage = "rocsolver_potrf_template (uplo: L, n: 1, shiftA: 0, lda: 1, bc: 1)";
        take(THREADS * CALLS, format!("{}{stage}\n{}\n", rule("ENTER"), rule("EXIT")));
        take(THREADS * CALLS, "./rocsolver-bench -f potrf -r s --uplo L -n 1 --lda 1\n".into());
        for n in 1..=THREADS {
            take(CALLS, format!("rocblas_saxpy,{n},{n},0x…,1,0x…,1,atomics_allowed\n"));
            take(CALLS, format!("./rocblas-bench -f axpy -r f32_r -n {n} --alpha {n} --incx 1 --incy 1\n"));
            let keys = format!("atomics_mode: atomics_allowed, N: {n}, incx: 1, incy: 1, call_count: {CALLS}");
            take(1, format!("- {{ rocblas_function: \"rocblas_saxpy\", {keys} }}\n"));
        }
        assert_eq!(rest, "------- PROFILE -------\nrocsolver_potrf_template: Calls: 160, Total Time: … ms\n\n");
        Ok(())
    });
}

#[test]
fn a_file_is_emptied_once() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("calls.log");
    fs::write(&path, "an earlier run\n").unwrap();
    let first = Sink::file(&path)?;
    scale(Logging::off().bench(first.clone()), 1)?;
    scale(Logging::off().bench(Sink::file(folder.path().join("./calls.log"))?), 2)?;
    scale(Logging::off().bench(first), 3)?;
    scale(Logging::off().bench(Sink::file(&path)?), 4)?;
    assert_eq!(fs::read_to_string(&path).unwrap(), [1, 2, 3, 4].map(bench_line).concat());
    assert_refused(Sink::file(path.join("deeper")).map(drop), &["calls.log/deeper cannot be written"]);
    Ok(())
}

#[test]
fn a_profile_is_written_on_request_and_when_dropped() -> Result<()> {
    let log = Log::default();
    let profile = Profile::new(log.sink());
    (0..3).try_for_each(|_| scale(Logging::off().profile(&profile), 1))?;
    assert_eq!(log.text(), "");
    profile.write();
    scale(Logging::off().profile(&profile), 1)?;
    drop(profile);
    let text = log.text();
    let counts: Vec<_> = text.lines().filter_map(|line| line.split("call_count: ").nth(1)).collect();
    assert_eq!(counts, ["3 }", "1 }"]);
    Ok(())
}

#[test]
fn the_facade_gets_lines_and_hears_once_of_a_failing_writer() -> Result<()> {
    struct Records(Mutex<Vec<String>>);
    impl log::Log for Records {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            if record.target() == "roc_rs::calls" || record.target().contains("logging") {
                self.0.lock().unwrap().push(format!("{} {}\n", record.level(), record.args()));
            }
        }
        fn flush(&self) {}
    }
    static RECORDS: Records = Records(Mutex::new(Vec::new()));
    log::set_logger(&RECORDS).unwrap();
    log::set_max_level(log::LevelFilter::Info);

    scale(Logging::off().bench(Sink::facade(log::Level::Info)), 7)?;
    let full = Sink::writer(io::Cursor::new([0; 4]));
    scale(Logging::off().bench(full.clone()).trace(full), 7)?;
    let records = RECORDS.0.lock().unwrap().clone();
    assert_eq!(records[0], format!("INFO {}", bench_line(7)));
    assert!(records.len() == 2 && records[1].starts_with("WARN a log is losing lines"), "{records:?}");
    Ok(())
}
