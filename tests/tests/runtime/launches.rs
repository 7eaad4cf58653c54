//! Kernels that must behave alike on real and emulated cards.

use hip_common::gpu::Grid;
use roc_tests::*;

use crate::probes::*;

#[test]
fn every_thread_of_every_block_runs_once() {
    on_every_gpu(|handle| {
        let buffer = handle.zeros::<f32>(5000)?;
        count(handle, buffer.address(), 5000)?;
        assert_eq!(buffer.download()?, numbers::<f32>(0..5000));
        Ok(())
    });
}

#[test]
fn blocks_have_their_own_shared_memory_up_to_the_cards_limit() {
    on_every_gpu(|handle| {
        let most_dynamic_bytes = handle.device().target().unwrap().shared_bytes - 256;
        let (blocks, data) = (40, numbers::<Complex64>(0..40 * THREADS as u32));
        let grid = Grid::new(blocks, THREADS).with_shared(most_dynamic_bytes);
        let totals = data.chunks(THREADS).flat_map(|block| [block.iter().sum::<Complex64>(); THREADS]);
        assert_eq!(apply(handle, &TOTAL.of(Precision::C64, []), grid, &data)?, totals.collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn shuffles_stay_in_their_group_and_votes_in_their_wave() {
    on_every_gpu(|handle| {
        let wave = handle.device().target().unwrap().wave;
        let mut data = numbers::<f32>(0..THREADS as u32);
        data[wave + 5] = -1.0;
        let sign = |thread: usize| if thread / wave == 1 { -1.0 } else { 1.0 };
        let expected = (0..THREADS).map(|thread| sign(thread) * data[thread / 8 * 8 + (thread + 1) % 8]);
        let rotated = apply(handle, &ROTATE.of(Precision::F32, []), Grid::new(1, THREADS), &data)?;
        assert_eq!(rotated, expected.collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn blocks_that_take_tickets_can_wait_for_each_other() {
    on_every_gpu(|handle| {
        let links = apply(handle, &CHAIN.of(Precision::F32, [1]), Grid::new(500, 1), &[0_i32; 501])?;
        assert_eq!(links[1..], (1..=500).collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn the_matrix_instruction_multiplies() {
    on_every_gpu(|handle| {
        if handle.device().target().unwrap().f64_matrix {
            let data = numbers::<f64>((0..128).map(|index| index * index % 17));
            let (a, b, c) = (&data[..32], &data[32..64], &data[64..]);
            let element = |at: usize| c[at] + (0..4).map(|k| a[at / 8 * 4 + k] * b[k * 8 + at % 8]).sum::<f64>();
            let result = apply(handle, &PRODUCT.of(Precision::F64, []), Grid::new(1, 32), &data)?;
            assert_eq!(result[64..], (0..64).map(element).collect::<Vec<_>>());
        }
        Ok(())
    });
}

#[test]
fn a_launch_past_the_cards_limits_is_an_error_that_changes_nothing() {
    on_every_gpu(|handle| {
        let too_much_shared = handle.device().target().unwrap().shared_bytes + 1;
        let buffer = handle.zeros::<f32>(10)?;
        for grid in [Grid::new(1, 2048), Grid::new(1, THREADS).with_shared(too_much_shared)] {
            let refused = launch(handle, &COUNT.of(Precision::F32, []), grid, buffer.address(), 10);
            assert!(matches!(refused, Err(Error::Driver { .. })), "{refused:?}");
        }
        assert_eq!(buffer.download()?, [0.0; 10]);
        Ok(())
    });
}
