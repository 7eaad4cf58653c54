//! Heat spreading in a square plate with cold edges, by the alternating-direction method of Peaceman and Rachford.
//!
//! Each half step is explicit along one axis and implicit along the other: a sparse product, and then a tridiagonal
//! solve for every line of the grid. Only the view changes between the axes, and the grid never leaves the device.
//!
//! `cargo run --release -p rocsparse-rs --example heat [POINTS [PICTURE.ppm]]`

use std::f64::consts::PI;
use std::time::Instant;

use rocsparse_rs::{BlockLayout, BsrMatrix, Elimination, Pattern, bsrmv, gtsv, prelude::*};

const END_TIME: f64 = 0.002;
/// The first temperature is a sum of sine waves: each one's half periods across and down, and its height.
const WAVES: [(f64, f64, f64); 3] = [(1.0, 1.0, 1.0), (3.0, 2.0, 0.6), (7.0, 5.0, 0.5)];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let n: usize = arguments.next().map_or(Ok(512), |points| points.parse())?;
    let picture = arguments.next().unwrap_or("heat.ppm".into());
    if !(16..=16_384).contains(&n) {
        return Err(format!("a side has 16 to 16,384 points, not {n}").into());
    }
    let (spacing, steps) = (1.0 / (n + 1) as f64, n / 4);
    let rate = END_TIME / (2 * steps) as f64 / spacing.powi(2);

    let handle = Handle::new()?;
    let (mut grid, mut next) = (handle.upload(&exact(n, 0.0))?, handle.zeros(n * n)?);
    let (beside, diagonal) = (handle.upload(&vec![-rate; n])?, handle.upload(&vec![1.0 + 2.0 * rate; n])?);
    let (beside, diagonal) = (beside.vector().shared(n)?, diagonal.vector().shared(n)?);
    let (rows, columns) = (Layout::vectors(n), Layout::interleaved(n, n));
    let half_steps = [(explicit(&handle, n, n, rate)?, rows), (explicit(&handle, n, 1, rate)?, columns)];

    let start = Instant::now();
    for (stencil, lines) in half_steps.iter().cycle().take(2 * steps) {
        bsrmv(&handle, 1.0, stencil, grid.vector(), 0.0, next.vector_mut())?;
        gtsv(&handle, Elimination::Thomas, beside, diagonal, beside, next.view_mut(*lines)?)?.check()?;
        std::mem::swap(&mut grid, &mut next);
    }
    let temperatures = grid.download()?;
    println!("{steps} steps on {n} × {n} points took {:.0?} on {}", start.elapsed(), handle.device());

    let errors = temperatures.iter().zip(exact(n, END_TIME)).map(|(found, exact)| (found - exact).abs());
    // The method is of second order in space and in time.
    let (error, allowed) = (errors.fold(0.0, f64::max), 10.0 * spacing.powi(2));
    println!("The largest error is {error:.1e}, and the spacing explains {allowed:.1e}");
    if error > allowed {
        return Err("the answer is wrong".into());
    }
    std::fs::write(&picture, portable_pixmap(n, &temperatures))?;
    println!("Wrote {picture}");
    Ok(())
}

/// The temperatures at the inner points, row by row. Each wave keeps its shape, and fades.
fn exact(n: usize, time: f64) -> Vec<f64> {
    let temperature = |point: usize| {
        let [x, y] = [point % n, point / n].map(|index| PI * (index + 1) as f64 / (n + 1) as f64);
        let fading = |across: f64, down: f64| (-PI * PI * (across * across + down * down) * time).exp();
        WAVES
            .iter()
            .map(|&(across, down, height)| height * fading(across, down) * (across * x).sin() * (down * y).sin())
            .sum()
    };
    (0..n * n).map(temperature).collect()
}

/// An explicit half step along the axis whose neighbours are `step` points apart.
fn explicit(handle: &Handle, n: usize, step: usize, rate: f64) -> Result<BsrMatrix<f64>> {
    let (mut offsets, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for point in 0..n * n {
        let along = point / step % n;
        for other in along.saturating_sub(1)..n.min(along + 2) {
            columns.push((point + other * step - along * step) as i32);
            values.push(if other == along { 1.0 - 2.0 * rate } else { rate });
        }
        offsets.push(columns.len() as i32);
    }
    BsrMatrix::new(handle, Pattern::new(n * n, offsets, columns)?, BlockLayout::row_major(1), handle.upload(&values)?)
}

/// From black for the coldest, through red and yellow, to white.
fn portable_pixmap(n: usize, temperatures: &[f64]) -> Vec<u8> {
    let (coldest, hottest) = temperatures.iter().fold((0.0, 0.0), |(low, high), t| (t.min(low), t.max(high)));
    let glow =
        |t: &f64| [0.0, 1.0, 2.0].map(|start| (255.0 * (3.0 * (t - coldest) / (hottest - coldest) - start)) as u8);
    format!("P6 {n} {n} 255\n").bytes().chain(temperatures.iter().flat_map(glow)).collect()
}
