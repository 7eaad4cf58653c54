//! Batches that are large enough to show races, and limits of 16 and 32 bits.

use hip_common::gpu::{Grid, Kernel};
use hip_common::raw::Address;
use hip_common::{Backend, sources};
use roc_tests::*;
use rocsolver_rs::{posv, potrf, potrs};

use super::systems::System;

#[derive(Clone, Copy)]
#[repr(C)]
struct Comparison {
    words: Address,
    expected: Address,
    period: i64,
    flag: Address,
}

static DIFFERS: Kernel<Comparison> = Kernel::new("Differs", sources!["probes/differs.hip"]);

/// Fills a buffer with `period` over and over, by copies on the device.
fn repeat<T: Scalar>(handle: &Handle, period: &[T], buffer: &mut Buffer<T>) -> Result<()> {
    let (first, bytes, mut filled) = (buffer.address(), buffer.len() * size_of::<T>(), size_of_val(period));
    assert!(filled <= bytes);
    // SAFETY: each piece lies in the buffer, and a copy ends before its source would reach it.
    unsafe {
        handle.backend().write(first, period)?;
        while filled < bytes {
            handle.backend().copy_within(first.plus(filled), first, filled.min(bytes - filled))?;
            filled *= 2;
        }
    }
    Ok(())
}

/// Whether a buffer has the bits of `period` over and over.
fn repeats<T: Scalar>(handle: &Handle, period: &[T], buffer: &Buffer<T>) -> Result<bool> {
    let words: &[u32] = bytemuck::cast_slice(period);
    let Backend::Gpu(stream) = handle.backend() else {
        return Ok(bytemuck::cast_slice::<T, u32>(&buffer.download()?).chunks(words.len()).all(|piece| piece == words));
    };
    let (expected, flag) = (handle.upload(words)?, handle.zeros::<i32>(1)?);
    let comparison = Comparison {
        words: buffer.address(),
        expected: expected.address(),
        period: words.len() as i64,
        flag: flag.address(),
    };
    // SAFETY: each block reads one whole period of the buffer.
    unsafe {
        stream.launch(&DIFFERS.of(Precision::F32, []), Grid::new(buffer.len() / period.len(), 256), &comparison)
    }?;
    Ok(flag.download()? == [0])
}

fn race<T: Field>(handle: &Handle, n: usize, count: usize, times: usize) -> Result<()> {
    let given: Vec<T> = System::staircase(n, 0).a.iter().map(|entry| T::narrow(entry * 4.0)).collect();
    let mut a = handle.zeros(count * n * n)?;
    for triangle in [Lower, Upper] {
        let used = |at: usize| if triangle == Lower { at % n >= at / n } else { at % n <= at / n };
        let expected: Vec<T> = (0..n * n).map(|at| if used(at) { T::narrow(2.0.into()) } else { given[at] }).collect();
        for _ in 0..times {
            repeat(handle, &given, &mut a)?;
            assert!(!repeats(handle, &expected, &a)?, "the comparison sees nothing");
            potrf(handle, triangle, a.matrices_mut(n, n)?)?.check()?;
            assert!(repeats(handle, &expected, &a)?, "n = {n}, {:?}, {triangle:?}", T::PRECISION);
        }
    }
    Ok(())
}

#[test]
fn every_copy_gets_the_same_bits_every_time() {
    on_real_devices(|handle| {
        for n in [33, 64, 127, 400] {
            let (count, times) = if handle.device().is_gpu() { (10_240, 20) } else { (4_000 / n, 2) };
            race::<f32>(handle, n, count, times)?;
            race::<f64>(handle, n, if n > 127 { count / 4 } else { count }, times)?;
        }
        Ok(())
    });
}

/// A prime, so that no wrapped index lands on a member with the same answer.
const PERIOD: usize = 7;

/// Solves `count` scaled staircases, both ways, and checks every solution.
fn solve_many(handle: &Handle, n: usize, count: usize, form: Form) -> Result<()> {
    println!("n = {n}, batch {count}, {form:?}");
    let staircase = System::staircase(n, 0).a;
    let scale = |member: usize| 4_f32.powi((member % PERIOD) as i32);
    let period: Vec<f32> =
        (0..PERIOD * n * n).map(|at| staircase[at % (n * n)].re as f32 * scale(at / (n * n))).collect();
    // The first column of a staircase is all ones, so this `B` gives the member's number and then zeros.
    let sides: Vec<f32> = (0..count * n).map(|at| (at / n + 1) as f32 * scale(at / n)).collect();
    let (mut a, mut b) = (handle.zeros(count * n * n)?, handle.zeros(count * n)?);
    for fused in [true, false] {
        repeat(handle, &period, &mut a)?;
        b.upload(&sides)?;
        let solve = |mut a: MatricesMut<f32>, b: MatricesMut<f32>| match fused {
            true => posv(handle, Lower, a, b)?.check(),
            false => potrf(handle, Lower, a.reborrow())?.check().and_then(|()| potrs(handle, Lower, a.as_input(), b)),
        };
        if form == Form::Pointers {
            let mut a = handle.table_mut(a.span_mut().chunks(n * n))?;
            solve(a.matrices_mut(n, n)?, handle.table_mut(b.span_mut().chunks(n))?.matrices_mut(n, 1)?)?;
        } else {
            solve(a.matrices_mut(n, n)?, b.matrices_mut(n, 1)?)?;
        }
        for (member, x) in b.download()?.chunks(n).enumerate() {
            assert!(x[0] == (member + 1) as f32 && x[1..].iter().all(|&x| x == 0.0), "member {member} is {x:?}");
        }
    }
    Ok(())
}

#[test]
fn a_batch_has_no_ceiling() {
    on_real_devices(|handle| {
        for form in [Form::Strided, Form::Pointers] {
            for count in [65_535, 65_536, 524_281, 5_000_000] {
                solve_many(handle, 2, count, form)?;
            }
            if handle.device().is_gpu() {
                solve_many(handle, 40, 524_281, form)?;
                solve_many(handle, 100, 65_537, form)?;
            }
        }
        Ok(())
    });
}

#[test]
fn offsets_have_64_bits() {
    on_real_gpus(|handle| solve_many(handle, 32, 2_097_200, Form::Strided));
}
