//! TEMPORARY
#![allow(missing_docs)]
use std::cell::RefCell;
thread_local! { pub static SET: RefCell<Vec<(String, Vec<usize>)>> = const { RefCell::new(Vec::new()) }; }
pub fn get<const N: usize>(name: &str) -> Option<[usize; N]> {
    SET.with_borrow(|set| set.iter().find(|it| it.0 == name).map(|it| it.1[..].try_into().unwrap()))
}
pub fn or(name: &str, value: usize) -> usize {
    get::<1>(name).map_or(value, |it| it[0])
}
