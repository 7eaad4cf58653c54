//! A failure of any one call to the driver is a clean error that leaks nothing and leaves the handle usable.

use hip_common::gpu::Compiler;
use roc_tests::emulator::{fail_each_call, with_failure};
use roc_tests::*;

use crate::probes::*;
use crate::workspace::Needs;

/// Uses each kind of resource, and checks its results.
fn use_everything(handle: &Handle) -> Result<()> {
    let start = handle.record()?;
    let mut host = [1.0_f32; 3];
    let staged = handle.stage_mut(&mut host)?;
    count(handle, staged.span().raw_on(handle, "staged", 3)?, 3)?;
    staged.finish()?;
    assert_eq!(host, [1.0, 2.0, 3.0]);

    let (source, mut copy) = (handle.upload(&host)?, handle.zeros::<f32>(3)?);
    copy.copy_from(&source)?;
    handle.table([&source, &copy])?;
    Handle::on(handle.device())?.adopt(&mut copy)?;
    assert_eq!(copy.download()?, host);
    handle.record()?.since(&start).map(drop)
}

#[test]
fn a_handle_outlives_each_failure() {
    on_emulators(|handle| {
        use_everything(handle)?;
        fail_each_call(|| {
            let outcome = use_everything(handle);
            // After a failure there is no other to come.
            outcome.inspect_err(|_| use_everything(handle).unwrap())
        });
        Ok(())
    });
}

#[test]
fn a_handles_own_memory_is_freed_after_each_failure() {
    on_emulators(|handle| {
        fail_each_call(|| {
            let mut handle = Handle::on(handle.device())?;
            // SAFETY: the report has room for four integers.
            unsafe { Report::of(&handle, 4, |info| handle.backend().fill(info, 0, 16)) }?.check()?;
            Needs::run(&handle, &[100])?;
            Needs::run(&handle, &[1000])?;
            handle.fix_workspace(5000)
        });
        Ok(())
    });
}

#[test]
fn a_kernel_that_failed_to_load_loads_next_time() {
    on_emulators(|handle| {
        use_everything(handle)?;
        for nth in 1.. {
            let fresh = Handle::on(emulator::load(vendor(handle))?[0])?;
            let buffer = fresh.zeros::<f32>(2)?;
            let launch = || count(&fresh, buffer.address(), 2);
            let mut failed = false;
            let counts = counted(|| {
                let outcome;
                (outcome, failed) = with_failure(nth, launch);
                outcome.or_else(|_| launch())
            })?;
            assert_eq!((counts.modules, counts.live), (1, 0), "with call {nth} failing");
            assert_eq!(buffer.download()?, [0.0, 1.0], "with call {nth} failing");
            if !failed {
                assert!(nth > 3, "loading and launching took only {nth} calls");
                break;
            }
        }
        Ok(())
    });
}

#[test]
fn a_failing_compiler_leaks_no_program() {
    on_emulators(|handle| {
        // SAFETY: the emulator behaves like the compiler.
        let compiler = unsafe { Compiler::open(vendor(handle), &[emulator::library()]) }?;
        let target = handle.device().target().unwrap();
        fail_each_call(|| compiler.compile(COUNT.of(Precision::F32, []).as_ref(), target, &[]).map(drop));
        let wrong = compiler.compile(COUNT.of(Precision::F32, [7]).as_ref(), target, &[]);
        assert_refused(wrong, &["Count<float, 7>", &target.architecture, "error"]);
        Ok(())
    });
}

#[test]
fn a_failure_at_start_up_gives_an_error_or_the_right_card() {
    on_emulators(|handle| {
        for nth in 1.. {
            let (cards, failed) = with_failure(nth, || emulator::load(vendor(handle)));
            match cards {
                Ok(cards) => assert_eq!((cards.len(), cards[0].target()), (2, handle.device().target())),
                Err(error) => assert!(failed, "{error}"),
            }
            if !failed {
                break;
            }
        }
        Ok(())
    });
}
