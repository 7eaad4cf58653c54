//! The waiting kernels always end, repeat their bits, and behave on a stream.

use std::sync::atomic::{AtomicBool, Ordering};

use roc_tests::*;
use rocsparse_rs::{BlockLayout, bsrilu0, bsrmv, bsrsm, bsrsm_analysis, bsrsm_in_place};

use super::fixture::{HostMatrix, Options, band, bipartite, scattered};

/// Runs `body` while, on a real GPU, another stream keeps the card full of solves.
fn beside_a_busy_stream(handle: &Handle, body: impl FnOnce() -> Result<()>) -> Result<()> {
    /// Stops the other thread even if the body panics.
    struct Stop<'a>(&'a AtomicBool);
    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    if !is_real_gpu(handle) {
        return body();
    }
    let (stopped, other) = (&AtomicBool::new(false), Handle::on(handle.device())?);
    let a = HostMatrix::<f64>::dominant(&mut Random::new(1), &bipartite(50_000), BlockLayout::row_major(3))
        .upload(&other)?;
    let plan = bsrsm_analysis(&other, &a, Lower, Operation::None)?;
    std::thread::scope(|scope| {
        let busy = scope.spawn(move || {
            let mut b = other.zeros::<f64>(a.rows() * 16)?;
            while !stopped.load(Ordering::Relaxed) {
                bsrsm_in_place(&other, &plan, Diagonal::Unit, 1.0, &a, b.matrices_mut(a.rows(), 16)?)?.check()?;
            }
            Ok(())
        });
        let stop = Stop(stopped);
        let result = body();
        drop(stop);
        result.and(busy.join().expect("the busy thread ends"))
    })
}

#[test]
fn a_long_chain_ends_and_spreads_a_nan_of_all_one_bits() {
    on_every_device(|handle| {
        let height = if is_emulated(handle) { 300 } else { 1_000_000 };
        let mut chain = HostMatrix { pattern: band(height, 1), layout: BlockLayout::row_major(2), values: Vec::new() };
        chain.values = vec![0.0; chain.pattern.columns().len() * 4];
        for (row, column, place) in chain.places().filter(|(row, column, _)| row % 2 == column % 2) {
            chain.values[place] = if row == column { 1.0 } else { -1.0 };
        }
        let (a, rows) = (chain.upload(handle)?, chain.rows());
        for triangle in [Lower, Upper] {
            let plan = bsrsm_analysis(handle, &a, triangle, Operation::None)?;
            let step_of = |row: usize| if triangle == Lower { row / 2 } else { height - 1 - row / 2 };
            let mut given = vec![1.0; rows];
            given[height] = f64::from_bits(u64::MAX);
            let mut b = handle.upload(&given)?;
            beside_a_busy_stream(handle, || {
                bsrsm_in_place(handle, &plan, Diagonal::NonUnit, 1.0, &a, b.matrices_mut(rows, 1)?)?.check()
            })?;
            for (row, x) in b.download()?.into_iter().enumerate().filter(|&(row, _)| row / 2 != height / 2) {
                let right = if step_of(row) < step_of(height) { x == step_of(row) as f64 + 1.0 } else { x.is_nan() };
                assert!(right, "row {row} of the {triangle:?} chain is {x}");
            }
        }
        Ok(())
    });
}

#[test]
fn values_of_all_one_bits_are_never_taken_for_unfinished_rows() {
    on_every_device(|handle| {
        each_field!(T => {
            let ones: T = bytemuck::pod_read_unaligned(&[u8::MAX; size_of::<T>()]);
            let mut matrix = HostMatrix::<T>::dominant(&mut Random::new(2), &band(150, 1), BlockLayout::row_major(2));
            matrix.values.fill(ones);
            let a = matrix.upload(handle)?;
            let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
            for diagonal in [Diagonal::NonUnit, Diagonal::Unit] {
                let mut b = handle.upload(&[ones; 300])?;
                bsrsm_in_place(handle, &plan, diagonal, ones, &a, b.matrices_mut(300, 1)?)?.check()?;
                assert!(b.download()?.iter().all(|x| x.widen().is_nan()));
            }
            Ok(())
        })
    });
}

#[test]
fn the_same_bits_every_time() {
    on_every_device(|handle| {
        let (height, repeats) = if is_real_gpu(handle) { (20_000, 100) } else { (100, 3) };
        let mut random = Random::new(3);
        for (size, sides) in [(3, 1), (3, 16), (8, 1), (9, 2)] {
            let pattern = scattered(&mut random, height, 8);
            let a = HostMatrix::<f64>::dominant(&mut random, &pattern, BlockLayout::row_major(size)).upload(handle)?;
            let (rows, plan) = (a.rows(), bsrsm_analysis(handle, &a, Lower, Operation::None)?);
            let (b, mut x) = (handle.upload(&random.vector(rows * sides))?, handle.zeros(rows * sides)?);
            let mut factors = a.duplicate(handle)?;
            let mut factor_and_solve = || {
                factors.values_mut().copy_from(a.values())?;
                bsrilu0(handle, &plan, &mut factors)?.check()?;
                let (b, out) = (b.matrices(rows, sides)?, x.matrices_mut(rows, sides)?);
                bsrsm(handle, &plan, Diagonal::NonUnit, 1.0, &factors, b, out)?.check()?;
                x.download()
            };
            let first = factor_and_solve()?;
            beside_a_busy_stream(handle, || {
                (0..repeats).try_for_each(|_| factor_and_solve().map(|again| assert_same_bits(&again, &first)))
            })?;
        }
        Ok(())
    });
}

#[test]
fn warm_calls_neither_allocate_nor_wait() {
    on_emulators(|handle| {
        let mut a =
            HostMatrix::<f64>::dominant(&mut Random::new(4), &band(5, 1), BlockLayout::row_major(3)).upload(handle)?;
        let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
        let (mut x, mut y) = (handle.zeros::<f64>(15)?, handle.zeros::<f64>(15)?);
        let mut calls = || {
            drop(bsrilu0(handle, &plan, &mut a)?);
            drop(bsrsm_in_place(handle, &plan, Diagonal::Unit, 1.0, &a, x.matrices_mut(15, 1)?)?);
            bsrmv(handle, 1.0, &a, x.vector(), 0.0, y.vector_mut())
        };
        calls()?;
        let counts = counted(calls)?;
        assert_eq!((counts.launches, counts.allocations, counts.waits), (3, 0, 0));
        Ok(())
    });
}

#[test]
fn a_failing_driver_leaks_nothing() {
    on_emulators(|handle| {
        let solve = || {
            let a = HostMatrix::<f64>::t().upload(handle)?;
            let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
            let mut b = handle.upload(&[2.0, 9.0, 8.0, 15.0])?;
            bsrsm_in_place(handle, &plan, Diagonal::NonUnit, 1.0, &a, b.matrices_mut(4, 1)?)?.check()?;
            b.download().map(|x| assert_eq!(x, [1.0, 2.0, 3.0, 4.0]))
        };
        // The first call leaves a workspace and a report with the handle.
        solve()?;
        emulator::fail_each_call(solve);
        Ok(())
    });
}

#[test]
fn a_captured_solve_replays_on_new_data() {
    on_real_gpus(|handle| {
        let mut random = Random::new(5);
        let pattern = scattered(&mut random, 500, 6);
        let mut fresh =
            || (HostMatrix::<f64>::dominant(&mut random, &pattern, BlockLayout::row_major(3)), random.vector(4500));
        let (mut a, mut b) = (fresh().0.upload(handle)?, handle.zeros::<f64>(4500)?);
        let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
        let solve = |a: &Buffer<f64>, b: &mut Buffer<f64>| {
            bsrsm_in_place(handle, &plan, Diagonal::NonUnit, 2.0, a, b.matrices_mut(1500, 3)?)
        };
        solve(a.values(), &mut b)?.check()?;
        // SAFETY: the operands outlive the graph.
        let (graph, pivots) = unsafe { Graph::capture(handle, || solve(a.values(), &mut b)) }?;
        let mut graph = Some(graph);
        for round in 0..3 {
            let (matrix, given) = fresh();
            a.values_mut().upload(&matrix.values)?;
            b.upload(&given)?;
            graph.take_if(|_| round == 2);
            match &graph {
                Some(graph) => graph.launch(),
                None => solve(a.values(), &mut b)?.check()?,
            }
            pivots.check()?;
            assert_close(&b.download()?, &matrix.solve(Options::PLAIN, 2.0, &given), matrix.tolerance());
        }
        Ok(())
    });
}

/// X has over 2³¹ entries, and so has the scratch memory.
#[test]
fn offsets_past_32_bits() {
    on_real_gpus(|handle| {
        let (rows, sides) = (1 << 17, (1 << 14) + 1);
        let matrix = HostMatrix::<f32>::dominant(&mut Random::new(6), &bipartite(rows / 4), BlockLayout::row_major(4));
        let (a, mut b) = (matrix.upload(handle)?, handle.zeros::<f32>(rows * sides)?);
        let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
        let (mut last, address) = (Random::new(7).vector::<f32>(rows), b.address().plus(4 * rows * (sides - 1)));
        let expected = matrix.solve(Options::PLAIN, 1.0, &last);
        // SAFETY: that is the last column of B.
        unsafe { handle.backend().write(address, &last) }?;
        bsrsm_in_place(handle, &plan, Diagonal::NonUnit, 1.0, &a, b.matrices_mut(rows, sides)?)?.check()?;
        // SAFETY: as above.
        unsafe { handle.backend().read(&mut last, address) }?;
        assert_close(&last, &expected, matrix.tolerance());
        Ok(())
    });
}
