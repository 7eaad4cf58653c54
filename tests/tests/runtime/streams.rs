//! Events, callers' streams, threads and graphs.

use std::thread;
use std::time::Instant;

use roc_tests::*;

use crate::probes::{count, vendor};

#[test]
fn events_measure_the_time_between_them() {
    on_every_device(|handle| {
        let clock = Instant::now();
        let start = handle.record()?;
        let _work = handle.upload(&vec![1_u8; 1 << 20])?;
        let end = handle.record()?;
        let time = end.since(&start)?;
        assert!(!time.is_zero() && time <= clock.elapsed(), "{time:?}");
        assert!(start.since(&end)?.is_zero());
        if handle.device().is_gpu() {
            assert_refused(end.since(&Handle::on(Device::CPU)?.record()?), &["timing from cpu"]);
        }
        Ok(())
    });
}

#[test]
fn following_an_event_waits_only_across_devices() {
    on_emulators(|handle| {
        let event = handle.record()?;
        let devices = [handle.device(), emulator::cards(vendor(handle))[1], Device::CPU];
        for (device, waits) in devices.into_iter().zip([0, 1, 1]) {
            let follower = Handle::on(device)?;
            assert_eq!(counted(|| follower.follow(&event))?.waits, waits, "on {device}");
        }
        Ok(())
    });
}

#[test]
fn a_handle_can_borrow_a_stream_and_return_to_its_own() {
    on_every_gpu(|lender| {
        let mut handle = Handle::on(lender.device())?;
        let own = handle.stream();
        // SAFETY: the lender outlives the handle, and each stream is idle when it is left.
        unsafe {
            handle.set_stream(lender.stream());
            assert_eq!((handle.stream(), handle.upload(&[1])?.download()?), (lender.stream(), vec![1]));
            handle.set_stream(own);
        }
        assert_eq!((handle.stream(), handle.upload(&[2])?.download()?), (own, vec![2]));
        Ok(())
    });
}

#[test]
fn one_thread_can_use_two_cards_in_turn() {
    on_emulators(|first| {
        let second = Handle::on(emulator::cards(vendor(first))[1])?;
        let buffers = [first.zeros::<f32>(3)?, second.zeros(3)?];
        for (handle, buffer) in [first, &second].into_iter().zip(&buffers).cycle().take(4) {
            count(handle, buffer.address(), 3)?;
        }
        assert_eq!([buffers[0].download()?, buffers[1].download()?], [[0.0, 2.0, 4.0]; 2]);
        Ok(())
    });
}

#[test]
fn threads_load_a_kernel_once_between_them() {
    on_emulators(|handle| {
        let card = emulator::load(vendor(handle))?[0];
        let work = |handle: Handle| {
            counted(|| {
                let buffer = handle.zeros::<f32>(1000)?;
                count(&handle, buffer.address(), 1000)?;
                assert_eq!(buffer.download()?, numbers::<f32>(0..1000));
                Ok(())
            })
        };
        let handles = (0..8).map(|_| Handle::on(card)).collect::<Result<Vec<_>>>()?;
        let threads: Vec<_> = handles.into_iter().map(|handle| thread::spawn(move || work(handle))).collect();
        let loads = threads.into_iter().map(|thread| Ok(thread.join().unwrap()?.modules));
        assert_eq!(loads.sum::<Result<i64>>()?, 1);
        Ok(())
    });
}

#[test]
fn a_warm_launch_is_captured_rather_than_run() {
    on_real_gpus(|handle| {
        let buffer = handle.zeros::<f32>(3)?;
        count(handle, buffer.address(), 3)?;
        // SAFETY: the buffer outlives the graph.
        let (graph, ()) = unsafe { Graph::capture(handle, || count(handle, buffer.address(), 3)) }?;
        assert_eq!(buffer.download()?, [0.0, 1.0, 2.0]);
        graph.launch();
        graph.launch();
        assert_eq!(buffer.download()?, [0.0, 3.0, 6.0]);
        Ok(())
    });
}
