//! potrf, potrs and posv.

mod arguments;
mod blocked;
mod contract;
mod huge;
mod resources;
mod sweeps;
mod systems;
mod trial;

use parking_lot::Mutex;
use roc_tests::*;

/// The precisions worth their kernels: an emulated card compiles slowly, and the sweeps cover the rest there.
fn precisions(handle: &Handle) -> &'static [Precision] {
    if is_emulated(handle) { &[Precision::F32, Precision::C64] } else { &Precision::FIELDS }
}

/// Orders that between them reach each method that the device can afford to run.
fn orders(handle: &Handle) -> &'static [usize] {
    match handle.device().is_gpu() {
        _ if is_emulated(handle) => &[3, 24, 100],
        true => &[3, 8, 16, 24, 33, 64, 100, 300, 600],
        false => &[3, 24, 100, 300],
    }
}

/// Runs `body` on each item. On a real GPU many threads share them, since most of the time goes in compiling.
pub fn in_parallel<Item: Send>(
    handle: &Handle,
    items: impl IntoIterator<Item = Item, IntoIter: Send>,
    body: impl Fn(&Handle, Item) -> Result<()> + Sync,
) -> Result<()> {
    let (device, items) = (handle.device(), Mutex::new(items.into_iter()));
    let work = || {
        let handle = Handle::on(device)?;
        std::iter::from_fn(|| items.lock().next()).try_for_each(|item| body(&handle, item))
    };
    let threads = if is_real_gpu(handle) { 8 } else { 1 };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a case failed"))
    })
}

/// Runs `body` on every device for each of its [`precisions`] and [`orders`].
fn in_each_method(body: impl Fn(&Handle, Precision, usize) -> Result<()> + Sync) {
    on_every_device(|handle| {
        let orders = orders(handle);
        let cases = precisions(handle).iter().flat_map(|&precision| orders.iter().map(move |&n| (precision, n)));
        in_parallel(handle, cases, |handle, (precision, n)| body(handle, precision, n))
    });
}
