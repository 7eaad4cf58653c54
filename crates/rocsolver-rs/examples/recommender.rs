//! A recommender by alternating least squares, on generated ratings.
//!
//! Each user and each item has 64 factors, whose dot product predicts a rating. With the items' factors fixed, each
//! user's are a small ridge regression, `(Y Yᵀ + λ I) x = Y r`, and the other way round. Each half is one
//! batched syrk, gemm and posv.
//!
//! `cargo run --release -p rocsolver-rs --example recommender [USERS]`

use rocsolver_rs::blas::{gemm, syrk};
use rocsolver_rs::{posv, prelude::*};

const FACTORS: usize = 64;
const RIDGE: f32 = 6.0;
const ROUNDS: usize = 6;

const ITEMS: usize = 400;
/// The true ratings have this rank, and this much noise.
const TASTES: usize = 6;
const NOISE: f32 = 0.2;
/// The shares of all ratings that are learned from, and that are kept back to judge by.
const KNOWN: f32 = 0.3;
const KEPT_BACK: f32 = 0.02;

struct Rating {
    user: usize,
    item: usize,
    value: f32,
}

/// The regressions of all the users, or of all the items.
struct Regressions {
    /// For each, whom or what its ratings involve.
    partners: Vec<Vec<usize>>,
    /// The most ratings that one has. The others are padded with zeros, which add nothing to their sums.
    width: usize,
    ratings: Buffer<f32>,
    ridges: Buffer<f32>,
}

impl Regressions {
    /// From `(own, partner, rating)` triples.
    fn new(handle: &Handle, count: usize, triples: impl Iterator<Item = (usize, usize, f32)>) -> Result<Self> {
        let (mut partners, mut values) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (own, partner, value) in triples {
            partners[own].push(partner);
            values[own].push(value);
        }
        let width = partners.iter().map(Vec::len).max().unwrap_or(0);
        values.iter_mut().for_each(|values| values.resize(width, 0.0));
        let ridge: Vec<f32> =
            (0..FACTORS * FACTORS).map(|at| if at % (FACTORS + 1) == 0 { RIDGE } else { 0.0 }).collect();
        Ok(Self {
            partners,
            width,
            ratings: handle.upload(&values.concat())?,
            ridges: handle.upload(&ridge.repeat(count))?,
        })
    }

    /// The best factors for this side, given those of the other.
    fn solve(&self, handle: &Handle, others: &[f32]) -> Result<Vec<f32>> {
        let mut gathered = Vec::with_capacity(self.ratings.len() * FACTORS);
        for (index, partners) in self.partners.iter().enumerate() {
            partners.iter().for_each(|&partner| gathered.extend_from_slice(row(others, partner, FACTORS)));
            gathered.resize((index + 1) * self.width * FACTORS, 0.0);
        }
        let gathered = handle.upload(&gathered)?;
        let (mut gram, mut x) = (handle.zeros(self.ridges.len())?, handle.zeros(self.partners.len() * FACTORS)?);
        gram.copy_from(&self.ridges)?;

        let (y, r) = (gathered.matrices(FACTORS, self.width)?, self.ratings.matrices(self.width, 1)?);
        syrk(handle, Lower, 1.0, y, 1.0, gram.matrices_mut(FACTORS, FACTORS)?)?;
        gemm(handle, 1.0, y, r, 0.0, x.matrices_mut(FACTORS, 1)?)?;
        posv(handle, Lower, gram.matrices_mut(FACTORS, FACTORS)?, x.matrices_mut(FACTORS, 1)?)?.check()?;
        x.download()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let users = std::env::args().nth(1).map_or(Ok(2000), |users| users.parse())?;
    if users < ITEMS {
        return Err(format!("{users} users rate too little to learn from; give at least {ITEMS}").into());
    }
    let mut random = Random(1);
    let (known, kept_back) = generate(&mut random, users);
    let handle = Handle::new()?;
    println!("{} ratings of {ITEMS} items by {users} users, on {}", known.len(), handle.device());

    let of_users = Regressions::new(&handle, users, known.iter().map(|it| (it.user, it.item, it.value)))?;
    let of_items = Regressions::new(&handle, ITEMS, known.iter().map(|it| (it.item, it.user, it.value)))?;
    let (mut item_factors, mut error) = (random.normals(ITEMS * FACTORS, 0.1), f32::NAN);
    for round in 1..=ROUNDS {
        let user_factors = of_users.solve(&handle, &item_factors)?;
        item_factors = of_items.solve(&handle, &user_factors)?;
        let [seen, unseen] = [&known, &kept_back].map(|ratings| rms_error(ratings, &user_factors, &item_factors));
        println!("round {round}: error {seen:.3} on known ratings, {unseen:.3} on those kept back");
        error = unseen;
    }

    if error < 2.0 * NOISE {
        println!("That is near the noise of {NOISE} in the ratings, which have a spread of 1.");
        Ok(())
    } else {
        Err(format!("an error of {error} is far above the noise of {NOISE}").into())
    }
}

fn row(factors: &[f32], index: usize, length: usize) -> &[f32] {
    &factors[index * length..][..length]
}

fn predict(users: &[f32], items: &[f32], length: usize, (user, item): (usize, usize)) -> f32 {
    row(users, user, length).iter().zip(row(items, item, length)).map(|(user, item)| user * item).sum()
}

fn rms_error(ratings: &[Rating], users: &[f32], items: &[f32]) -> f32 {
    let square = |it: &Rating| (it.value - predict(users, items, FACTORS, (it.user, it.item))).powi(2);
    (ratings.iter().map(square).sum::<f32>() / ratings.len() as f32).sqrt()
}

/// The ratings that are known, and those that are kept back.
fn generate(random: &mut Random, users: usize) -> (Vec<Rating>, Vec<Rating>) {
    let (tastes, traits) =
        (random.normals(users * TASTES, 1.0), random.normals(ITEMS * TASTES, (TASTES as f32).powf(-0.5)));
    let (mut known, mut kept_back) = (Vec::new(), Vec::new());
    for (user, item) in (0..users).flat_map(|user| (0..ITEMS).map(move |item| (user, item))) {
        let ratings = match random.uniform() {
            ..KNOWN => &mut known,
            draw if draw < KNOWN + KEPT_BACK => &mut kept_back,
            _ => continue,
        };
        ratings.push(Rating {
            user,
            item,
            value: predict(&tastes, &traits, TASTES, (user, item)) + NOISE * random.normal(),
        });
    }
    (known, kept_back)
}

/// A linear congruential generator, so that this example needs no other crate.
struct Random(u64);

impl Random {
    fn uniform(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// Nearly normal: twelve uniform numbers have a variance of one.
    fn normal(&mut self) -> f32 {
        (0..12).map(|_| self.uniform() - 0.5).sum()
    }

    fn normals(&mut self, count: usize, spread: f32) -> Vec<f32> {
        (0..count).map(|_| spread * self.normal()).collect()
    }
}
