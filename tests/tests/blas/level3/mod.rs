//! gemm, syrk, herk and trsm.

mod arguments;
mod huge;
mod products;
mod solves;
mod stored;

use roc_tests::*;

/// The precisions worth their kernels: an emulated card compiles slowly.
fn precisions(handle: &Handle) -> &'static [Precision] {
    if is_emulated(handle) { &[Precision::F32, Precision::C64] } else { &Precision::FIELDS }
}

/// Runs `body` on every device in each of its precisions. On a real GPU they run side by side, to share the compiling.
fn in_each_precision(body: impl Fn(&Handle, Precision, &mut Random) -> Result<()> + Sync) {
    on_every_device(|handle| {
        let device = handle.device();
        let run = |&precision: &Precision| body(&Handle::on(device)?, precision, &mut Random::new(precision as u64));
        if !is_real_gpu(handle) {
            return precisions(handle).iter().try_for_each(run);
        }
        std::thread::scope(|scope| {
            let threads = Precision::FIELDS.each_ref().map(|precision| scope.spawn(|| run(precision)));
            threads.into_iter().try_for_each(|thread| thread.join().expect("a case failed"))
        })
    });
}

fn pick<X: Copy>(random: &mut Random, choices: &[X]) -> X {
    choices[random.usize(..choices.len())]
}
