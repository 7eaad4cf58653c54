//! The kernel cache on disk. Each child process launches one kernel and checks its result.

use std::fs::{self, File, FileTimes};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use roc_tests::*;

use crate::child;

fn with_cache(test: impl FnOnce(&Path)) {
    if emulator::is_wanted() {
        test(&tempfile::tempdir().unwrap().path().join("kernels"));
    }
}

fn launcher(cache: &Path) -> Command {
    let mut command = child::command("launch");
    command.env("ROC_RS_CACHE_DIR", cache);
    command
}

fn launch(cache: &Path) -> String {
    child::answer(launcher(cache).spawn().unwrap())
}

fn files(cache: &Path) -> Vec<PathBuf> {
    fs::read_dir(cache).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn processes_that_race_leave_one_private_entry() {
    with_cache(|cache| {
        let racers: Vec<_> = (0..4).map(|_| launcher(cache).spawn().unwrap()).collect();
        let answers: Vec<_> = racers.into_iter().map(child::answer).collect();
        assert!(answers.contains(&"compiled".into()));
        assert_eq!(launch(cache), "cached");
        let [entry] = &files(cache)[..] else { panic!("{:?}", files(cache)) };
        for path in [cache, entry] {
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?} is open to others");
        }
    });
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    with_cache(|cache| {
        launch(cache);
        let entry = &files(cache)[0];
        let whole = fs::read(entry).unwrap();
        let mut flipped = whole.clone();
        flipped[whole.len() / 2] ^= 1;
        for damaged in [&whole[..0], &whole[..whole.len() - 1], &flipped] {
            fs::write(entry, damaged).unwrap();
            assert_eq!([launch(cache), launch(cache)], ["compiled", "cached"]);
        }
    });
}

#[test]
fn a_folder_that_cannot_be_made_costs_only_a_compilation() {
    with_cache(|cache| {
        // Unlike missing permissions, this stops root too.
        fs::write(cache, "a file").unwrap();
        assert_eq!(launch(&cache.join("beneath")), "compiled");
    });
}

#[test]
fn a_write_that_runs_out_of_room_leaves_nothing() {
    with_cache(|cache| {
        launch(cache);
        let entry = &files(cache)[0];
        let almost = entry.metadata().unwrap().len() - 1;
        fs::remove_file(entry).unwrap();

        let mut cramped = launcher(cache);
        // SAFETY: both calls are safe between fork and exec.
        unsafe {
            cramped.pre_exec(move || {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: almost, rlim_max: almost });
                Ok(())
            })
        };
        // The limit would also stop writes to a log file.
        assert_eq!(child::answer(cramped.stderr(std::process::Stdio::piped()).spawn().unwrap()), "compiled");
        assert_eq!(files(cache), [] as [PathBuf; 0]);
    });
}

#[test]
fn old_entries_make_room_and_other_files_stay() {
    with_cache(|cache| {
        fs::create_dir(cache).unwrap();
        let [stale, foreign] = ["0".repeat(64), "notes".into()].map(|name| cache.join(name));
        for path in [&stale, &foreign] {
            let sparse = File::create(path).unwrap();
            sparse.set_len(1 << 30).unwrap();
            sparse.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH)).unwrap();
        }
        assert_eq!([launch(cache), launch(cache)], ["compiled", "cached"]);
        assert!(!stale.exists() && foreign.exists());
    });
}
