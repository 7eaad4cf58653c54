//! The emulator catches the faults that it claims to.

use hip_common::gpu::Grid;
use roc_tests::*;

use crate::probes::*;

/// The twin of the kernel's enum.
#[derive(Clone, Copy)]
enum Fault {
    ReadPast,
    WriteBefore,
    SharedPast,
    Misaligned,
    SplitBarrier,
    SplitShuffle,
    NoBarrier,
    UnsetShared,
}

fn commit(handle: &Handle, fault: Fault) -> Result<Vec<f64>> {
    let buffer = handle.zeros(THREADS)?;
    let grid = Grid::new(1, THREADS).with_shared(64);
    launch(handle, &FAULTY.of(Precision::F64, []), grid, buffer.address(), fault as usize)?;
    buffer.download()
}

#[test]
fn faults_become_errors_that_explain_themselves() {
    on_emulators(|handle| {
        for (fault, explanation) in [
            (Fault::ReadPast, "thread 255 touched byte 2048 of an allocation of 2048 bytes"),
            (Fault::WriteBefore, "wrote byte -8 of an allocation of 2048 bytes"),
            (Fault::SharedPast, "dynamic shared memory"),
            (Fault::Misaligned, "misaligned"),
            (Fault::SplitBarrier, "others at a Barrier"),
            (Fault::SplitShuffle, "at a Shuffle"),
        ] {
            assert_refused(commit(handle, fault), &[explanation]);
        }
        Ok(())
    });
}

#[test]
fn freed_memory_cannot_be_used() {
    on_emulators(|handle| {
        count(handle, handle.zeros::<f32>(4)?.address(), 4)?;
        let freed = handle.zeros::<f32>(4)?.address();
        assert_refused(count(handle, freed, 4), &["a freed allocation of 16 bytes"]);
        Ok(())
    });
}

#[test]
fn shared_memory_starts_as_nan_and_lanes_run_both_ways() {
    on_emulators(|handle| {
        assert!(commit(handle, Fault::UnsetShared)?.iter().all(|value| value.is_nan()));
        let seen_in_time =
            [commit(handle, Fault::NoBarrier)?, commit(handle, Fault::NoBarrier)?].map(|run| run[7] == 1.0);
        assert_ne!(seen_in_time[0], seen_in_time[1]);
        Ok(())
    });
}

#[test]
fn trusting_blocks_to_start_in_order_is_a_deadlock() {
    on_emulators(|handle| {
        // One vendor is enough for something this slow.
        if vendor(handle) == Vendor::Nvidia {
            assert_refused(
                apply(handle, &CHAIN.of(Precision::F32, [0]), Grid::new(100, 1), &[0_i32; 101]),
                &["deadlock"],
            );
        }
        Ok(())
    });
}
