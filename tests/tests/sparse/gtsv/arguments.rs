//! What is refused, the workspace, and the call as C makes it.

use hip_common::raw::Address;
use rocsparse_rs::gtsv_with_info;
use rocsparse_rs::raw::{Gtsv, GtsvCaller};

use super::*;

#[test]
fn bad_shapes_are_named_and_leave_x_alone() {
    on_every_device(|handle| {
        let (ones, mut x, mut info) =
            (handle.upload(&[1.0_f32; 12])?, handle.upload(&[7.0_f32; 12])?, handle.zeros(3)?);
        let (right, longer, fewer) = (ones.vectors(3)?, ones.vectors(4)?, ones.view(Layout::vectors(3).count(2))?);
        let mut refusal = |[dl, d, du]: [Vectors<f32>; 3]| {
            let refused = gtsv_with_info(handle, Qr, dl, d, du, x.vectors_mut(3)?, info.span_mut());
            Ok::<_, Error>(refused.expect_err("it is refused").to_string())
        };
        assert_eq!(refusal([right, longer, right])?, "d has 4 rows, but x has 3");
        assert_eq!(refusal([right, right, fewer])?, "x has 4 members, but du has 2");
        assert_eq!(refusal([right; 3])?, "info needs 4 elements, but its buffer has 3");
        let short = x.view_mut(Layout::interleaved(3, 5)).expect_err("it is too short").to_string();
        assert!(short.contains("needs 15 elements, but its buffer has 12"), "{short}");
        assert_eq!(x.download()?, [7.0; 12]);
        Ok(())
    });
}

#[test]
fn empty_problems_succeed() {
    on_every_device(|handle| {
        let (none, mut x, mut info) = (handle.zeros::<f32>(0)?, handle.zeros::<f32>(0)?, handle.upload(&[9; 2])?);
        for layout in [Layout::interleaved(5, 0), Layout::vectors(0), Layout::interleaved(0, 2)] {
            let empty = none.view(layout)?;
            gtsv(handle, Qr, empty, empty, empty, x.view_mut(layout)?)?.check()?;
            gtsv_with_info(handle, Qr, empty, empty, empty, x.view_mut(layout)?, info.span_mut())?;
        }
        assert_eq!(info.download()?, [0, 0]);
        Ok(())
    });
}

/// The workspace for a batch of which only the shape matters.
fn workspace<T: Field>(handle: &Handle, lying: Lying, (m, count): (usize, usize)) -> Result<usize> {
    let (increment, stride) = lying.steps(m, count);
    let layout = Layout::vectors(m).increment(increment as isize).stride(stride).count(count);
    // SAFETY: a size query touches no operand.
    let mut x = unsafe { SpanMut::<T>::from_raw(handle, std::ptr::dangling_mut(), m * increment + count * stride) };
    let one = handle.zeros::<T>(1)?;
    let shared = one.view(Layout::vectors(m).increment(0))?.shared(count)?;
    handle.workspace_for(|| gtsv(handle, Qr, shared, shared, shared, x.view_mut(layout)?))
}

#[test]
fn the_workspace_is_smaller_than_x_alone() {
    let orders = [1, 2, 8, 9, 17, 64, 513, 1025, 5000, 1 << 20, 1 << 28];
    let shapes = || orders.into_iter().flat_map(|m| [2, 7, 33, 4096].map(|count| (m, count)));
    on_every_device(|handle| {
        for ((m, count), lying) in shapes().flat_map(|shape| LYINGS.map(|lying| (shape, lying))) {
            each_field!(T => {
                let bytes = workspace::<T>(handle, lying, (m, count))?;
                assert!(bytes <= m * count * size_of::<T>(), "{bytes} bytes for {m} by {count}, {lying:?}");
                Ok(())
            })?;
        }
        Ok(())
    });
}

#[test]
fn the_queried_workspace_suffices_and_less_is_refused() {
    let shape = (2100, 20);
    on_every_gpu(|handle| {
        let (mut fixed, needed) = (Handle::on(handle.device())?, workspace::<f32>(handle, Lying::Interleaved, shape)?);
        fixed.fix_workspace(needed)?;
        check_shape::<f32>(&fixed, Qr, Lying::Interleaved, shape)?;

        fixed.fix_workspace(needed - 1)?;
        let given = vec![1.0_f32; shape.0 * shape.1];
        let (ones, mut x, layout) =
            (fixed.upload(&given)?, fixed.upload(&given)?, Layout::interleaved(shape.0, shape.1));
        let refused = gtsv(&fixed, Qr, ones.view(layout)?, ones.view(layout)?, ones.view(layout)?, x.view_mut(layout)?);
        assert_eq!(refused.err(), Some(Error::WorkspaceTooSmall { needed, fixed: needed - 1 }));
        assert_eq!(x.download()?, given);
        Ok(())
    });
}

#[test]
fn c_sees_the_checks_in_their_order() {
    let handle = Handle::on(Device::CPU).expect("the CPU is there");
    let (null, some) = (Address::NULL, Address(64));
    for caller in [GtsvCaller::Solve { temp_buffer: null }, GtsvCaller::BufferSize { buffer_size: null }] {
        let outcome = |alg, m, arrays, count, stride| {
            // SAFETY: each of these calls is refused, or empty.
            let outcome =
                unsafe { handle.run(&Gtsv::interleaved(Precision::F32, alg, m, arrays, count, stride, caller)) };
            outcome.map_or_else(|error| error.to_string(), |()| "success".into())
        };
        assert_eq!(outcome(4, 1, [null; 4], -1, -2), "alg cannot be 4");
        assert_eq!(outcome(0, 1, [null; 4], 0, 0), "m is 1, but must be at least 2");
        assert_eq!(outcome(1, 2, [null; 4], -1, 0), "batch_count is -1, but must be at least 0");
        assert_eq!(outcome(2, 2, [null; 4], 3, 2), "batch_stride is 2, but must be at least 3");
        assert_eq!(outcome(3, 2, [some, some, null, null], 3, 3), "du is a null pointer");
        let outcomes = [outcome(3, 2, [some; 4], 3, 3), outcome(3, 2, [null; 4], 0, 0)];
        match caller {
            GtsvCaller::Solve { .. } => assert_eq!(outcomes, ["temp_buffer is a null pointer", "success"]),
            _ => assert_eq!(outcomes, ["buffer_size is a null pointer"; 2]),
        }
    }
}

#[test]
fn c_solves_in_a_buffer_of_the_size_it_is_told() {
    let (m, count) = (2100, 20);
    let mut systems = Kind::Random.batch::<f32>(&mut Random::new(1), m, count);
    systems[count - 1].d.fill(f32::NAN);
    let interleaved = |at: usize| {
        (0..m * count).map(|place| systems[place % count].operands()[at][place / count]).collect::<Vec<_>>()
    };
    on_every_device(|handle| {
        let operands = (0..4).map(|at| handle.upload(&interleaved(at))).collect::<Result<Vec<_>>>()?;
        let arrays = [0, 1, 2, 3].map(|at| operands[at].address());
        // SAFETY: the operands have that shape, and each buffer is as large as was asked for.
        let run = |count: usize, caller| unsafe {
            handle.run(&Gtsv::interleaved(Precision::F32, 0, m as i64, arrays, count as i64, count as i64, caller))
        };
        let size = |count| {
            let mut bytes = usize::MAX;
            run(count, GtsvCaller::BufferSize { buffer_size: Address::of(&raw mut bytes) }).map(|()| bytes)
        };
        assert_eq!((size(0)?, size(count)? > 0), (0, true));
        let buffer = handle.upload(&vec![u8::MAX; 1 + size(count)?])?;
        run(count, GtsvCaller::Solve { temp_buffer: buffer.address().plus(1) })?;

        let x = operands[3].download()?;
        let solutions: Vec<Vec<f32>> =
            (0..count).map(|item| x[item..].iter().step_by(count).copied().collect()).collect();
        assert_solved(&systems[..count - 1], &solutions[..count - 1]);
        assert!(solutions[count - 1].iter().all(|x| x.is_nan()));
        assert_eq!(handle.workspace().bytes(), 0);
        Ok(())
    });
}
