//! Buffers, staging and tables, and whose memory a handle accepts.

use hip_common::raw::Address;
use hip_common::{Direction, Pitched};
use roc_tests::*;

use crate::probes::{count, vendor};

#[test]
fn buffers_keep_every_bit() {
    on_every_device(|handle| {
        each_scalar!(T => {
            for length in [0, 1, 7, 100_003] {
                let mut values = Random::new(1).vector::<T>(length);
                values.iter_mut().step_by(5).for_each(|value| *value = nan());
                let mut copy = handle.zeros::<T>(length)?;
                assert_same_bits(&copy.download()?, &vec![T::default(); length]);
                copy.copy_from(&handle.upload(&values)?)?;
                assert_same_bits(&copy.download()?, &values);
            }
            Ok(())
        })
    });
}

#[test]
fn copies_of_runs_leave_the_gaps_alone() {
    on_every_device(|handle| {
        let (given, mut back) = ([1_u8, 2, 3, 4, 5], [9_u8; 7]);
        let (first, second) = (handle.zeros::<u8>(6)?, handle.zeros::<u8>(4)?);
        let ends = [Address::of(given.as_ptr()), first.address(), second.address(), Address::of(back.as_mut_ptr())];
        let end = |index: usize| Pitched { start: ends[index], pitch: [3, 4, 2, 5][index] };
        for (from, direction) in
            [Direction::ToDevice, Direction::WithinDevice, Direction::ToHost].into_iter().enumerate()
        {
            // SAFETY: each end has room for two runs at its pitch, and outlives the downloads, which wait.
            unsafe { handle.backend().copy_runs(direction, end(from + 1), end(from), 2, 2) }?;
        }
        assert_eq!((first.download()?, second.download()?), (vec![1, 2, 0, 0, 4, 5], vec![1, 2, 4, 5]));
        assert_eq!(back, [1, 2, 9, 9, 9, 4, 5]);
        Ok(())
    });
}

#[test]
fn copies_of_the_wrong_length_change_nothing() {
    on_every_device(|handle| {
        let (mut buffer, mut host) = (handle.upload(&[1, 2, 3])?, [9; 4]);
        let lengths = ["has 3 elements", "has 4"];
        assert_refused(buffer.upload(&host), &lengths);
        assert_refused(buffer.download_into(&mut host), &lengths);
        assert_refused(buffer.copy_from(&handle.upload(&host)?), &lengths);
        assert_eq!((buffer.download()?, host), (vec![1, 2, 3], [9; 4]));
        Ok(())
    });
}

#[test]
fn exhausted_memory_is_an_error_that_the_handle_survives() {
    on_every_device(|handle| {
        assert_refused(handle.zeros::<f64>(1 << 47), &[&handle.device().to_string(), "no room for 1125899906842624"]);
        assert_refused(handle.zeros::<u8>(usize::MAX), &["no room"]);
        assert_refused(handle.zeros::<f64>(1 << 61), &["2305843009213693952 elements", "overflows"]);
        assert_eq!(handle.upload(&[5])?.download()?, [5]);
        Ok(())
    });
}

#[test]
fn staged_results_reach_the_slice_when_finished_or_dropped() {
    on_every_device(|handle| {
        let mut host = [1.0_f32, 2.0];
        let start = Address::of(host.as_ptr());
        for (value, finish) in [(3.0_f32, true), (4.0, false)] {
            let mut staged = handle.stage_mut(&mut host)?;
            let address = staged.span_mut().raw_on(handle, "staged", 2)?;
            assert_eq!(address == start, !handle.device().is_gpu(), "only a GPU needs a copy");
            // SAFETY: the span has this element.
            unsafe { handle.backend().write(address, &[value]) }?;
            if finish {
                staged.finish()?
            } else {
                drop(staged)
            }
            assert_eq!(host, [value, 2.0]);
        }
        Ok(())
    });
}

#[test]
fn a_table_holds_its_members_addresses_and_fits_the_shortest() {
    on_every_device(|handle| {
        let mut buffers = [handle.zeros::<f64>(9)?, handle.zeros(6)?, handle.zeros(8)?];
        let addresses = buffers.each_ref().map(Buffer::address);
        let mut table = handle.table_mut(&mut buffers)?;
        // SAFETY: the table has three pointers.
        assert_eq!(unsafe { handle.backend().read_vec::<Address>(table.address(), 3) }?, addresses);
        assert_eq!((table.vector().count(), table.vector().length()), (3, 6));
        assert_eq!(table.matrices_mut(2, 3)?.count(), 3);
        assert_refused(table.matrices_mut(7, 1), &["needs 7", "has 6"]);
        assert_refused(table.view(Layout::vectors(6).offset(1)), &["needs 7", "has 6"]);
        assert_refused(table.view(Layout::vectors(1).count(4)), &["the table needs 4", "has 3"]);
        assert_refused(table.view_mut(Layout::vectors(2).increment(0)), &["overlap"]);
        assert_eq!(handle.table::<f64>([] as [Span<f64>; 0])?.matrices(5, 5)?.count(), 0);
        Ok(())
    });
}

#[test]
fn memory_of_another_device_is_refused() {
    on_every_gpu(|handle| {
        let (cpu, here) = (Handle::on(Device::CPU)?, handle.device().to_string());
        let (host, mut buffer) = ([0.0_f32; 2], handle.zeros::<f32>(2)?);
        assert_refused(host.vector().raw_on(handle, "x"), &["x is in the memory of cpu", &here, "upload or stage"]);
        assert_refused(handle.table([&host[..]]), &["member of the table", "cpu"]);
        assert_refused(Coefficient::from(&cpu.zeros::<f32>(1)?).raw_on(handle, "alpha"), &["alpha", "cpu"]);
        assert_refused(buffer.vector().raw_on(&cpu, "x"), &[&here, "the handle is on cpu"]);
        assert_refused(cpu.adopt(&mut buffer), &[&here, "the handle is on cpu"]);
        if is_emulated(handle) {
            let second = Handle::on(emulator::cards(vendor(handle))[1])?;
            assert_refused(buffer.matrices(1, 2)?.raw_on(&second, "A"), &[&here, &second.device().to_string()]);
        }
        Ok(())
    });
}

#[test]
fn memory_of_another_handle_is_refused_until_adopted() {
    on_every_gpu(|first| {
        const LENGTH: usize = 1 << 16;
        let second = Handle::on(first.device())?;
        let mut buffer = first.zeros::<f32>(LENGTH)?;
        assert_refused(buffer.vector().raw_on(&second, "x"), &["x belongs to another handle", "adopt"]);
        assert_refused(second.zeros(LENGTH)?.copy_from(&buffer), &["another handle"]);

        let rounds = if is_real_gpu(first) { 200 } else { 2 };
        (0..rounds).try_for_each(|_| count(first, buffer.address(), LENGTH))?;
        second.adopt(&mut buffer)?;
        assert_refused(buffer.vector().raw_on(first, "x"), &["another handle"]);
        buffer.vector().raw_on(&second, "x")?;
        assert_eq!(buffer.download()?, numbers::<f32>((0..LENGTH as u32).map(|index| index * rounds)));
        Ok(())
    });
}

#[test]
fn a_buffer_outlives_its_handle_and_nothing_outlives_both() {
    on_emulators(|handle| {
        for &card in emulator::cards(vendor(handle)) {
            let counts = counted(|| {
                let buffer = Handle::on(card)?.upload(&[1, 2])?;
                assert_eq!(buffer.download()?, [1, 2]);
                Ok(())
            })?;
            assert_eq!((counts.allocations, counts.live), (1, 0));
        }
        Ok(())
    });
}

#[test]
fn memory_freed_under_queued_work_is_not_reused_too_soon() {
    on_real_gpus(|handle| {
        const LENGTH: usize = 1 << 22;
        let other = Handle::on(handle.device())?;
        for _ in 0..10 {
            let doomed = handle.zeros::<f32>(LENGTH)?;
            (0..50).try_for_each(|_| count(handle, doomed.address(), LENGTH))?;
            drop(doomed);
            let fresh = other.zeros::<f32>(LENGTH)?;
            handle.synchronize()?;
            assert!(fresh.download()?.iter().all(|&value| value == 0.0));
        }
        Ok(())
    });
}

#[test]
fn a_rehearsal_on_a_gpu_leaves_no_buffer_of_the_cpu_unwritten() {
    on_emulators(|handle| {
        let hip_common::Backend::Gpu(stream) = handle.backend() else { unreachable!("an emulator is a GPU") };
        let cpu = Handle::on(Device::CPU)?;
        stream.rehearsed(|| cpu.upload(&[7, 8, 9])?.download().map(|values| assert_eq!(values, [7, 8, 9])))
    });
}
