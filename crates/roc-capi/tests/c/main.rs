//! The library as C, C++ and CUDA programs meet it: installed under a prefix.

mod boundary;
mod environment;
mod headers;
mod install;
mod programs;
mod support;
