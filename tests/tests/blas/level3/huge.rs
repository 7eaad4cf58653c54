//! Limits of 16 and 32 bits, and what calls ask of the stream.

use roc_tests::*;
use rocblas_rs::{gemm, syrk, trsm};

/// Takes `x` to `l⁻¹ l x` and `x xᵀ` for a triangle of ones `l`, with every step exact.
struct RoundTrip {
    n: usize,
    layout: Layout<Rectangle>,
    l: Buffer<f32>,
    x: Buffer<f32>,
    y: Buffer<f32>,
    gram: Buffer<f32>,
}

impl RoundTrip {
    /// The results are `stride` apart.
    fn new(handle: &Handle, n: usize, count: usize, stride: usize) -> Result<Self> {
        let l: Vec<f32> = (0..count * n * n).map(|at| f32::from(at % n >= at / n % n)).collect();
        let (layout, length) = (Layout::matrices(n, n).count(count).stride(stride), (count - 1) * stride + n * n);
        let (l, x) = (handle.upload(&l)?, handle.zeros(count * n * n)?);
        Ok(Self { n, layout, l, x, y: handle.zeros(length)?, gram: handle.zeros(count * n * n)? })
    }

    fn run(&mut self, handle: &Handle) -> Result<()> {
        let (n, layout) = (self.n, self.layout);
        let l = self.l.matrices(n, n)?;
        gemm(handle, 1.0, l, self.x.matrices(n, n)?, 0.0, self.y.view_mut(layout)?)?;
        trsm(handle, Side::Left, Lower, Diagonal::NonUnit, 1.0, l, self.y.view_mut(layout)?)?;
        syrk(handle, Lower, 1.0, self.y.view(layout)?, 0.0, self.gram.matrices_mut(n, n)?)
    }

    /// Fills each member of `x` with a number of its own, calls `run`, and checks every result.
    fn check(&mut self, seed: usize, run: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let n = self.n;
        let value = |at: usize| ((at / (n * n) + seed) % 61) as f32;
        self.x.upload(&(0..self.x.len()).map(value).collect::<Vec<_>>())?;
        run(self)?;
        for (at, entry) in self.gram.download()?.into_iter().enumerate() {
            let expected = if at % n >= at / n % n { n as f32 * value(at).powi(2) } else { 0.0 };
            assert!(entry == expected, "element {at} is {entry}, not {expected}, for n = {n}");
        }
        Ok(())
    }
}

#[test]
fn the_batch_has_no_ceiling() {
    on_real_devices(|handle| {
        let on_gpu = [(2, 65_535), (7, 65_536), (7, 524_281), (1, 5_000_000)];
        for &(n, count) in if handle.device().is_gpu() { &on_gpu[..] } else { &on_gpu[..1] } {
            RoundTrip::new(handle, n, count, n * n)?.check(1, |trip| trip.run(handle))?;
        }
        Ok(())
    });
}

#[test]
fn offsets_pass_32_bits() {
    on_real_gpus(|handle| {
        [3, 24, 70]
            .into_iter()
            .try_for_each(|n| RoundTrip::new(handle, n, 3, (1 << 30) + 4)?.check(1, |trip| trip.run(handle)))
    });
}

#[test]
fn a_warm_call_neither_allocates_nor_waits() {
    on_emulators(|handle| {
        let mut trip = RoundTrip::new(handle, 7, 10, 49)?;
        trip.run(handle)?;
        trip.check(1, |trip| {
            let counts = counted(|| trip.run(handle))?;
            assert_eq!((counts.launches, counts.copies, counts.allocations, counts.waits), (3, 0, 0, 0));
            Ok(())
        })
    });
}

#[test]
fn a_captured_graph_takes_new_data() {
    on_real_gpus(|handle| {
        for (n, count) in [(7, 100), (600, 2)] {
            let mut trip = RoundTrip::new(handle, n, count, n * n)?;
            trip.run(handle)?;
            // SAFETY: the operands outlive the graph, and are used only in its stream's order.
            let (graph, ()) = unsafe { Graph::capture(handle, || trip.run(handle)) }?;
            for seed in [1, 2] {
                trip.check(seed, |_| {
                    graph.launch();
                    Ok(())
                })?;
            }
            drop(graph);
            trip.check(3, |trip| trip.run(handle))?;
        }
        Ok(())
    });
}
