//! TEMPORARY: tune warm|time FILE. Lines: `routine f32|f64|c32|c64 m n k count [key=1,2 ..]`
use hip_common::raw::*;
use hip_common::{Backend, with_field};
use rocblas_rs::raw::*;
use rocblas_rs::work::{constant, tuning};
use rocblas_rs::*;
use rocsolver_rs::raw::{Cholesky, Info, Routine};

fn repeat(b: &Backend, to: Address, mut filled: usize, bytes: usize) {
    while filled < bytes {
        unsafe { b.copy_within(to.plus(filled), to, filled.min(bytes - filled)).unwrap() };
        filled *= 2;
    }
}
fn one(h: &Handle, line: &str, mem: &[Address; 4], warm: bool) -> Result<String> {
    let w: Vec<&str> = line.split_whitespace().collect();
    let p = match w[1] {
        "f32" => Precision::F32,
        "f64" => Precision::F64,
        "c32" => Precision::C32,
        _ => Precision::C64,
    };
    let [m, n, k, count] = [2, 3, 4, 5].map(|i| w[i].parse::<i64>().unwrap());
    tuning::SET.set(
        w[6..]
            .iter()
            .map(|s| {
                let (k, v) = s.split_once('=').unwrap();
                (k.into(), v.split(',').map(|x| x.parse().unwrap()).collect())
            })
            .collect(),
    );
    let (b, sz) = (h.backend(), p.bytes());
    let mat = |i: usize, r: i64, c: i64| RawMatrices::column_major(Origin::strided(mem[i], r * c), r);
    let op = |c| Choice::Valid(if w[0].contains(c) { Operation::Transpose } else { Operation::None });
    let uplo = Choice::Valid(if w[0].contains('U') { Upper } else { Lower });
    let name: String = w[0].chars().filter(|c| c.is_lowercase()).collect();
    let (one, beta) = (constant(1.0), constant(tuning::or("beta", 0) as f64));
    let order = if w[0].contains('R') { n } else { m };
    let square = name != "gemm" && name != "syrk";
    let sizes = match &*name {
        "gemm" => [m * k, k * n, m * n],
        "syrk" => [m * k, 0, m * m],
        _ => [order * order, m * n, 0],
    }
    .map(|s| (s * count) as usize * sz);
    // Noise of period 4099 is in mem[3]; a diagonal comes from a rank-1 product along it.
    let noise: Vec<u8> = with_field!(p, T => bytemuck::cast_slice(&(0..4099).map(|_| T::narrow(Complex64::new(fastrand::f64() - 0.5, fastrand::f64() - 0.5) * if square { 0.3 / (order as f64).sqrt() } else { 1.0 })).collect::<Vec<T>>()).to_vec());
    let restore = |all: bool| unsafe {
        for i in 0..3 {
            if warm || sizes[i] == 0 || !(all || (square && (i == 1 || name != "trsm"))) {
                continue;
            }
            if all {
                b.write(mem[i], &noise).unwrap();
                b.write(mem[3].plus(1 << 19), &noise).unwrap()
            } else {
                b.copy_within(mem[i], mem[3].plus(1 << 19), noise.len()).unwrap()
            };
            repeat(b, mem[i], noise.len(), sizes[i]);
            if i == 0 && square {
                let set = tuning::SET.take();
                with_field!(p, T => b.write(mem[3], &vec![T::narrow(1.0.into()); order as usize])).unwrap();
                let ones = RawMatrices::column_major(Origin::strided(mem[3], 0), 1);
                let c = RawMatrices { ld: order + 1, ..mat(0, order, order) };
                let no = Operation::None.into();
                h.run(&Gemm {
                    precision: p,
                    trans_a: no,
                    trans_b: no,
                    m: 1,
                    n: order,
                    k: 1,
                    alpha: constant(if name == "trsm" { 1.0 } else { 2.0 + order as f64 / 200.0 }),
                    a: ones,
                    b: ones,
                    beta: constant(0.0),
                    c,
                    count,
                })
                .unwrap();
                tuning::SET.set(set);
            }
        }
    };
    let call = || unsafe {
        match &*name {
            "gemm" => h.run(&Gemm {
                precision: p,
                trans_a: op('A'),
                trans_b: op('B'),
                m,
                n,
                k,
                alpha: one,
                a: if w[0].contains('A') { mat(0, k, m) } else { mat(0, m, k) },
                b: if w[0].contains('B') { mat(1, n, k) } else { mat(1, k, n) },
                beta,
                c: mat(2, m, n),
                count,
            }),
            "syrk" => h.run(&Syrk {
                symmetry: Symmetry::Symmetric,
                precision: p,
                uplo,
                trans_a: op('A'),
                n: m,
                k,
                alpha: one,
                a: if w[0].contains('A') { mat(0, k, m) } else { mat(0, m, k) },
                beta,
                c: mat(2, m, m),
                count,
            }),
            "trsm" => h.run(&Trsm {
                precision: p,
                side: (if w[0].contains('R') { Side::Right } else { Side::Left }).into(),
                uplo,
                trans_a: op('A'),
                diag: Diagonal::NonUnit.into(),
                m,
                n,
                alpha: one,
                a: mat(0, order, order),
                b: mat(1, m, n),
                count,
            }),
            _ => {
                let routine = match &*name {
                    "potrf" => Routine::Potrf,
                    "potrs" => Routine::Potrs,
                    "potri" => Routine::Potri,
                    _ => Routine::Posv,
                };
                let a = if w[0].contains('S') {
                    RawMatrices::column_major(Origin::strided(mem[0], 0), m)
                } else {
                    mat(0, m, m)
                };
                h.run(&Cholesky {
                    nrhs: n,
                    b: mat(1, m, n),
                    info: Info::narrow(mem[2]),
                    ..Cholesky::new(routine, p, uplo, m, a, count)
                })
            }
        }
    };
    restore(true);
    call()?;
    h.synchronize()?;
    if warm {
        return Ok(String::new());
    }
    let mut times = vec![];
    while times.len() < 3 && times.iter().sum::<f64>() < 10000.0 {
        restore(false);
        unsafe { b.fill(mem[3].plus(1 << 20), 0, 60 << 20) }?;
        let start = h.record()?;
        call()?;
        times.push(h.record()?.since(&start)?.as_secs_f64() * 1e6);
    }
    times.sort_by(f64::total_cmp);
    let us = times[(times.len() - 1) / 2];
    let (mf, nf, kf) = (m as f64, n as f64, k as f64);
    let flops = count as f64
        * if p.is_complex() { 4.0 } else { 1.0 }
        * match &*name {
            "gemm" => 2.0 * mf * nf * kf,
            "syrk" => mf * mf * kf,
            "trsm" => mf * nf * order as f64,
            "potrs" => 2.0 * mf * mf * nf,
            "potri" => mf.powi(3) / 1.5,
            _ => mf.powi(3) / 3.0,
        };
    let bad = name.starts_with("po") && name != "potrs" && unsafe { b.read_vec::<i32>(mem[2], 1) }?[0] != 0;
    Ok(format!("{us:9.1} us {:5.1} TF{}", flops / us / 1e6, if bad { " FAILED" } else { "" }))
}
fn logdet<T: Field<Real = f64>>(h: &Handle, text: &str) -> Result<()> {
    let mut rows = text
        .lines()
        .filter(|l| !l.starts_with('%') && !l.trim().is_empty())
        .map(|l| l.split_whitespace().map(|w| w.parse::<f64>().unwrap()).collect::<Vec<_>>());
    let n = rows.next().unwrap()[0] as usize;
    let mut a = vec![T::default(); n * n];
    for r in rows {
        let (i, j, v) = (r[0] as usize - 1, r[1] as usize - 1, Complex64::new(r[2], *r.get(3).unwrap_or(&0.0)));
        a[i + j * n] = T::narrow(v);
        a[j + i * n] = T::narrow(v.conj());
    }
    for t in [Lower, Upper] {
        let (mut a, mut out) = (h.upload(&a)?, h.zeros::<f64>(1)?);
        rocsolver_rs::potrf(h, t, a.matrices_mut(n, n)?)?.check()?;
        rocsolver_rs::log_determinant(h, a.matrices(n, n)?, out.span_mut())?;
        println!("{} n={n} {t:?} {:.8}", h.device(), out.download()?[0]);
    }
    Ok(())
}
fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    if args[1] == "logdet" {
        let h = Handle::new()?;
        return args[2..].iter().try_for_each(|f| {
            let t = std::fs::read_to_string(f).unwrap();
            if t.lines().next().unwrap().contains("complex") {
                logdet::<Complex64>(&h, &t)
            } else {
                logdet::<f64>(&h, &t)
            }
        });
    }
    let text = std::fs::read_to_string(&args[2]).unwrap();
    let lines: Vec<&str> = text.lines().filter(|l| !l.trim().is_empty()).collect();
    let h = Handle::new()?;
    let big = if args[1] == "warm" {
        1500 << 20
    } else if h.device().is_gpu() {
        2200 << 20
    } else {
        300 << 20
    };
    let buffers = [big, big / 2, big / 2, 64 << 20].map(|n| h.zeros::<u8>(n).unwrap());
    h.synchronize()?;
    let mem = buffers.each_ref().map(|b| b.address());
    if args[1] == "warm" {
        let next = std::sync::atomic::AtomicUsize::new(0);
        std::thread::scope(|s| {
            for _ in 0..10 {
                s.spawn(|| {
                    let h = Handle::new().unwrap();
                    while let Some(line) = lines.get(next.fetch_add(1, std::sync::atomic::Ordering::Relaxed)) {
                        if let Err(e) = one(&h, line, &mem, true) {
                            println!("{line}: {e}");
                        }
                    }
                });
            }
        });
    } else {
        for line in lines {
            println!(
                "{line:66} {}",
                one(&h, line, &mem, false).unwrap_or_else(|e| e.to_string().chars().take(100).collect())
            );
        }
    }
    Ok(())
}
