//! Random calls, written as the flags that run them again.

use fastrand::Rng;

/// An endless run of calls. A GPU gets larger ones.
pub fn random(seed: u64, for_gpu: bool) -> impl Iterator<Item = String> {
    let mut dice = Dice { rng: Rng::with_seed(seed), most_elements: if for_gpu { 1 << 24 } else { 1 << 21 } };
    let families: [fn(&mut Dice) -> String; 6] = [cholesky, cholesky, vectors, matrices, tridiagonal, block_sparse];
    std::iter::repeat_with(move || dice.pick(&families)(&mut dice))
}

const FIELDS: &[&str] = &["s", "d", "s", "d", "c", "z"];
const TRIANGLES: &[&str] = &["L", "U"];

struct Dice {
    rng: Rng,
    /// In one operand, roughly.
    most_elements: usize,
}

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// From 1 to `most`, with each order of magnitude as likely as the next.
    fn size(&mut self, most: usize) -> usize {
        ((most as f64 + 1.0).powf(self.rng.f64()) as usize).max(1)
    }

    /// Often `length` itself. An odd gap also spoils the alignment of what follows it.
    fn padded(&mut self, length: usize) -> usize {
        length + self.pick(&[0, 0, 0, 1, 3, 8])
    }

    /// The flags that every dense call starts with, and whether it takes strides.
    fn call(&mut self, routine: &str, precisions: &[&str], member_elements: usize) -> (String, bool) {
        let count = self.size(self.most_elements / member_elements);
        let form = if count == 1 { "" } else { self.pick(&["_strided_batched", "_batched"]) };
        let flags = format!("-f {routine}{form} -r {} --batch_count {count}", self.pick(precisions));
        (flags, form == "_strided_batched")
    }

    /// An operand's leading dimension, and its stride if that has a flag.
    fn matrix(&mut self, name: char, stride_flag: Option<&str>, (rows, columns): (usize, usize)) -> String {
        let ld = self.padded(rows);
        let stride = stride_flag.map(|flag| format!(" {flag} {}", self.padded(ld * columns)));
        format!(" --ld{name} {ld}{}", stride.unwrap_or_default())
    }
}

fn cholesky(dice: &mut Dice) -> String {
    let (routine, n) = (dice.pick(&["posv", "posv", "potrf", "potrs"]), dice.size(1000));
    let nrhs = if dice.rng.bool() { 1 } else { dice.size(100) };
    let (mut flags, strided) = dice.call(routine, FIELDS, n * (n + nrhs));
    flags += &format!(" --uplo {} -n {n}", dice.pick(TRIANGLES));
    flags += &dice.matrix('a', strided.then_some("--strideA"), (n, n));
    if routine != "potrf" {
        flags += &format!(" --nrhs {nrhs}{}", dice.matrix('b', strided.then_some("--strideB"), (n, nrhs)));
    }
    flags
}

fn vectors(dice: &mut Dice) -> String {
    let (routine, precisions) =
        dice.pick(&[("axpy", FIELDS), ("axpy", &["h"]), ("rotm", &["s", "d"]), ("dot", FIELDS)]);
    let n = dice.size(dice.most_elements);
    let (mut flags, strided) = dice.call(routine, precisions, n);
    flags += &format!(" -n {n}");
    for name in ['x', 'y'] {
        let increment: isize = dice.pick(&[1, 1, 1, 1, -1, 2, -3]);
        flags += &format!(" --inc{name} {increment}");
        if strided {
            flags += &format!(" --stride_{name} {}", dice.padded(n * increment.unsigned_abs()));
        }
    }
    flags
}

fn matrices(dice: &mut Dice) -> String {
    let (routine, [m, n, k]) = (dice.pick(&["gemm", "syrk", "trsm"]), [(); 3].map(|()| dice.size(700)));
    let (mut flags, strided) = dice.call(routine, FIELDS, m.max(n).max(k).pow(2));
    let ([op_a, op_b], uplo) = ([(); 2].map(|()| dice.pick(&["N", "T"])), dice.pick(TRIANGLES));
    let stored =
        |op: &str, rows: usize, columns: usize| Some(if op == "N" { (rows, columns) } else { (columns, rows) });
    let (options, shapes) = match routine {
        "gemm" => {
            (format!("--transposeB {op_b} -m {m} -k {k}"), [stored(op_a, m, k), stored(op_b, k, n), Some((m, n))])
        }
        "syrk" => (format!("--uplo {uplo} -k {k}"), [stored(op_a, n, k), None, Some((n, n))]),
        _ => {
            let (side, order) = dice.pick(&[("L", m), ("R", n)]);
            (format!("--side {side} --uplo {uplo} -m {m}"), [Some((order, order)), Some((m, n)), None])
        }
    };
    flags += &format!(" --transposeA {op_a} {options} -n {n}");
    for (name, shape) in ['a', 'b', 'c'].into_iter().zip(shapes) {
        let stride_flag = format!("--stride_{name}");
        flags.extend(shape.map(|shape| dice.matrix(name, strided.then_some(&stride_flag), shape)));
    }
    flags
}

fn tridiagonal(dice: &mut Dice) -> String {
    let m = 1 + dice.size(dice.most_elements / 16);
    let (count, precision, algorithm) = (dice.size(dice.most_elements / m), dice.pick(FIELDS), dice.rng.u8(1..=3));
    let (call, stride) = (format!("-f gtsv_interleaved_batch -r {precision} -m {m}"), dice.padded(count));
    format!("{call} --gtsv_interleaved_alg {algorithm} --batch_count {count} --batch_stride {stride}")
}

fn block_sparse(dice: &mut Dice) -> String {
    let (block, nrhs, precision) = (dice.size(40), dice.size(70), dice.pick(FIELDS));
    let rows = block * dice.size(dice.most_elements / 16 / (block * block.max(nrhs)));
    let (uplo, [op_a, op_x]) = (dice.pick(TRIANGLES), [(); 2].map(|()| dice.pick(&["N", "N", "T"])));
    format!(
        "-f bsrsm -r {precision} -m {rows} -k {nrhs} --blockdim {block} --uplo {uplo} --transposeA {op_a} --transposeB {op_x}"
    )
}

#[cfg(test)]
mod tests {
    use crate::replay::log::parse;

    #[test]
    fn every_shape_is_a_call_that_can_be_read() {
        for flags in super::random(1, true).take(500) {
            let job = parse(&format!("roc-bench {flags}")).and_then(|line| line.job());
            assert!(job.is_ok(), "{flags}: {:?}", job.err());
        }
    }
}
