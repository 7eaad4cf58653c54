//! Empty problems and bad input.

use roc_tests::*;
use rocsolver_rs::{posv, posv_with_info, potrf, potrf_with_info, potrs};

#[test]
fn empty_problems_succeed_and_touch_nothing() {
    on_every_device(|handle| {
        let given = [-1.0_f64; 18];
        let (mut a, mut b) = (handle.upload(&given)?, handle.upload(&given)?);
        for (count, n, nrhs) in [(0, 3, 1), (2, 0, 1), (2, 3, 0), (0, 0, 0)] {
            let (square, sides) = (Layout::matrices(n, n).count(count), Layout::matrices(n, nrhs).count(count));
            let mut info = handle.upload(&[7; 3])?;
            posv_with_info(handle, Lower, a.view_mut(square)?, b.view_mut(sides)?, info.span_mut())?;
            assert_eq!(info.download()?, if count == 0 { [7, 7, 7] } else { [0, 0, 7] });
            potrs(handle, Upper, a.view(square)?, b.view_mut(sides)?)?;
            if count * n == 0 {
                potrf(handle, Lower, a.view_mut(square)?)?.check()?;
            }
        }
        assert_eq!((a.download()?, b.download()?), (given.into(), given.into()));

        let (mut a, mut b) = (handle.zeros::<f32>(0)?, handle.zeros::<f32>(0)?);
        posv(handle, Lower, a.matrices_mut(3, 3)?, b.matrices_mut(3, 1)?)?.check()?;
        posv(handle, Lower, a.matrices_mut(0, 0)?, b.matrices_mut(0, 1)?)?.check()
    });
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    on_every_device(|handle| {
        let given = [4.0_f32; 36];
        let (mut a, mut b, mut info) = (handle.upload(&given)?, handle.upload(&given)?, handle.upload(&[7; 3])?);
        assert_refused(potrf(handle, Lower, a.matrices_mut(2, 3)?), &["A must be square, but is 2 by 3"]);
        assert_refused(
            posv(handle, Lower, a.matrices_mut(3, 3)?, b.matrices_mut(9, 1)?),
            &["A has 3 rows, but B has 9"],
        );
        assert_refused(
            potrs(handle, Lower, a.matrices(3, 3)?, b.matrices_mut(3, 2)?),
            &["A has 4 members, but B has 6"],
        );
        assert_refused(potrf_with_info(handle, Lower, a.matrices_mut(3, 3)?, info.span_mut()), &["info needs 4"]);
        let cramped = a.view(Layout::matrices(3, 3).leading_dimension(2).count(4))?;
        assert_refused(potrs(handle, Lower, cramped, b.matrices_mut(3, 3)?), &["lda is 2, but must be at least 3"]);
        if handle.device().is_gpu() {
            let mut host = given;
            assert_refused(
                posv(handle, Lower, a.matrices_mut(3, 3)?, host.matrices_mut(3, 3)?),
                &["B is in the memory of"],
            );
            let other = Handle::on(handle.device())?;
            assert_refused(potrf(&other, Lower, a.matrices_mut(3, 3)?), &["A belongs to another handle"]);
        }
        assert_eq!((a.download()?, b.download()?, info.download()?), (given.into(), given.into(), vec![7; 3]));
        Ok(())
    });
}
