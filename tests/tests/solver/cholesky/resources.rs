//! What calls ask of memory, streams and threads.

use std::alloc::{GlobalAlloc, System as SystemAllocator};
use std::cell::Cell;

use roc_tests::*;
use rocsolver_rs::{posv, posv_with_info, potrf_with_info, potrs};

use super::orders;
use super::systems::System;
use super::trial::Trial;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct CountingAllocator;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: std::alloc::Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise is the same.
        unsafe { SystemAllocator.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: std::alloc::Layout) {
        // SAFETY: the caller's promise is the same.
        unsafe { SystemAllocator.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Copies of a staircase on a device.
struct Staircases {
    n: usize,
    nrhs: usize,
    count: usize,
    a: Buffer<f32>,
    b: Buffer<f32>,
}

impl Staircases {
    fn new(handle: &Handle, n: usize, nrhs: usize, count: usize) -> Result<Self> {
        let (a, b) = (handle.zeros(count * n * n)?, handle.zeros(count * n * nrhs)?);
        let mut staircases = Self { n, nrhs, count, a, b };
        staircases.reset(1.0)?;
        Ok(staircases)
    }

    fn copies(&self, values: &[Complex64], times: f32) -> Vec<f32> {
        values.iter().map(|value| value.re as f32 * times).collect::<Vec<_>>().repeat(self.count)
    }

    /// Starts again, with the right sides multiplied by `times`.
    fn reset(&mut self, times: f32) -> Result<()> {
        let System { a, b, .. } = System::staircase(self.n, self.nrhs);
        self.a.upload(&self.copies(&a, 1.0))?;
        self.b.upload(&self.copies(&b, times))
    }

    fn views(&mut self) -> Result<(MatricesMut<'_, f32>, MatricesMut<'_, f32>)> {
        Ok((self.a.matrices_mut(self.n, self.n)?, self.b.matrices_mut(self.n, self.nrhs)?))
    }

    fn posv<'handle>(&mut self, handle: &'handle Handle) -> Result<Report<'handle>> {
        self.views().and_then(|(a, b)| posv(handle, Lower, a, b))
    }

    #[track_caller]
    fn assert_solved(&self, times: f32) -> Result<()> {
        let expected = self.copies(&System::staircase_solution(self.n, self.nrhs), times);
        assert!(self.b.download()? == expected, "n = {}, batch {}", self.n, self.count);
        Ok(())
    }
}

#[test]
fn small_work_is_one_launch_with_no_allocation_or_wait() {
    on_emulators(|handle| {
        let mut systems = Staircases::new(handle, 16, 1, 10)?;
        systems.posv(handle)?.check()?;
        systems.reset(2.0)?;
        let counts = counted(|| systems.posv(handle).map(drop))?;
        assert_eq!((counts.launches, counts.copies, counts.allocations, counts.waits), (1, 0, 0, 0));
        systems.assert_solved(2.0)
    });
}

#[test]
fn small_work_allocates_nothing_on_the_cpu() -> Result<()> {
    let handle = Handle::on(Device::CPU)?;
    for (n, count) in [(16, 10), (4, 1), (40, 1)] {
        let mut systems = Staircases::new(&handle, n, 1, count)?;
        systems.posv(&handle)?.check()?;
        systems.reset(2.0)?;
        let before = ALLOCATIONS.get();
        drop(systems.posv(&handle)?);
        assert_eq!(ALLOCATIONS.get(), before, "n = {n}, batch {count}");
        systems.assert_solved(2.0)?;
    }
    Ok(())
}

#[test]
fn a_fixed_workspace_suffices_or_is_refused_first() {
    on_real_devices(|handle| {
        let mut handle = Handle::on(handle.device())?;
        let mut systems = Staircases::new(&handle, 425, 425, if handle.device().is_gpu() { 64 } else { 4 })?;
        let given = (systems.a.download()?, systems.b.download()?);
        handle.fix_workspace(32 << 20)?;
        let outcome = systems.posv(&handle).and_then(|report| report.check());
        if let Err(Error::WorkspaceTooSmall { needed, .. }) = outcome {
            assert!((systems.a.download()?, systems.b.download()?) == given, "a refused call wrote");
            handle.fix_workspace(needed)?;
            systems.posv(&handle)?.check()?;
        } else {
            outcome?;
        }
        systems.assert_solved(1.0)
    });
}

#[test]
fn a_queried_workspace_suffices_whatever_it_holds() {
    on_every_device(|handle| {
        for &n in orders(handle) {
            let mut handle = Handle::on(handle.device())?;
            let mut systems = Staircases::new(&handle, n, 2, 2)?;
            let bytes = handle.workspace_for(|| systems.posv(&handle).map(drop))?;
            handle.give_workspace(handle.upload(&vec![u8::MAX; bytes])?)?;
            systems.posv(&handle)?.check()?;
            systems.assert_solved(1.0)?;
        }
        Ok(())
    });
}

#[test]
fn a_captured_graph_solves_new_data() {
    on_real_gpus(|handle| {
        for (n, count, fused) in
            [(8, 1000), (100, 300), (600, 2)].iter().flat_map(|&(n, count)| [(n, count, true), (n, count, false)])
        {
            let (mut systems, mut info) = (Staircases::new(handle, n, 2, count)?, handle.zeros(count)?);
            let mut call = |systems: &mut Staircases| {
                let (mut a, b) = systems.views()?;
                if fused {
                    return posv_with_info(handle, Lower, a, b, info.span_mut());
                }
                potrf_with_info(handle, Lower, a.reborrow(), info.span_mut())?;
                potrs(handle, Lower, a.as_input(), b)
            };
            call(&mut systems)?;
            // SAFETY: the operands outlive the graph, and are used only in its stream's order.
            let (graph, ()) = unsafe { Graph::capture(handle, || call(&mut systems)) }?;
            for times in [2.0, 3.0] {
                systems.reset(times)?;
                graph.launch();
                systems.assert_solved(times)?;
            }
            drop(graph);
            systems.reset(4.0)?;
            call(&mut systems)?;
            systems.assert_solved(4.0)?;
        }
        Ok(())
    });
}

#[test]
fn threads_with_their_own_handles_do_not_interfere() {
    on_every_device(|handle| {
        let (device, orders) = (handle.device(), orders(handle));
        let (rounds, count) = if is_emulated(handle) { (1, 2) } else { (orders.len(), 5) };
        let work = |thread: usize| {
            let (handle, mut random) = (Handle::on(device)?, Random::new(thread as u64));
            orders.iter().cycle().skip(thread).take(rounds).try_for_each(|&n| {
                let systems: Vec<_> = (0..count).map(|_| System::random(&mut random, Precision::F32, n, 2)).collect();
                Trial::new(Precision::F32).solves(&handle, &systems)
            })
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..8).map(|thread| scope.spawn(move || work(thread))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("a thread's answers were wrong"))
        })
    });
}
