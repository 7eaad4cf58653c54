//! Bad input to the Rust functions, and empty problems.

use roc_tests::*;
use rocsparse_rs::{BlockLayout, BsrMatrix, IndexBase, Padding, Pattern};
use rocsparse_rs::{bsrilu0, bsrmv, bsrsm, bsrsm_analysis, bsrsm_in_place, csr2bsr};

use super::fixture::{HostMatrix, band, pattern_of};

#[test]
fn a_bad_pattern_names_its_row() {
    let cases: [(&[i32], &[i32], &str); 9] = [
        (&[0, 1, 3], &[0, 1, 0], "row 1 of the sparse pattern has column 0 after column 1"),
        (&[0, 1, 3], &[0, 1, 1], "row 1 of the sparse pattern has column 1 twice"),
        (&[0, 1, 3], &[0, 0, 2], "row 1 of the sparse pattern has column 2, outside 0 to 1"),
        (&[0, 1, 3], &[i32::MIN, 0, 1], "row 0 of the sparse pattern has column -2147483648"),
        (&[1, 1, 3], &[0, 0, 1], "row 0 of the sparse pattern starts at 1"),
        (&[0, -4, 3], &[0, 0, 1], "row 0 of the sparse pattern ends at -4, before its start at 0"),
        (&[0, 1, i32::MAX], &[0, 0, 1], "row 1 of the sparse pattern ends at 2147483647, but the entries end at 3"),
        (&[0, 1, 2], &[0, 0, 1], "row 1 of the sparse pattern ends at 2, but the entries end at 3"),
        (&[], &[], "row offsets is 0"),
    ];
    for (offsets, columns, message) in cases {
        assert_refused(Pattern::new(2, offsets, columns), &[message]);
    }
    assert_refused(Pattern::with_base(2, [1, 2, 4], [1, 0, 1], IndexBase::One), &["row 2", "column 0, outside 1 to 2"]);
    assert_eq!(Pattern::with_base(2, [1, 2, 4], [1, 1, 2], IndexBase::One), Pattern::new(2, [0, 1, 3], [0, 0, 1]));
}

#[test]
fn mismatched_operands_are_refused_and_unchanged() {
    on_every_device(|handle| {
        let t = HostMatrix::<f64>::t();
        let mut a = t.upload(handle)?;
        let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
        let (b, mut x, unit) = (handle.upload(&[1.0; 8])?, handle.upload(&[7.0; 8])?, Diagonal::Unit);
        let mut solve = |values, (rows, sides)| {
            bsrsm(handle, &plan, unit, 1.0, values, b.matrices(rows, sides)?, x.matrices_mut(4, 2)?).map(drop)
        };
        assert_refused(solve(b.span(), (4, 2)), &["12 values", "has 8"]);
        assert_refused(solve(a.values().span(), (4, 1)), &["B has 1 columns", "X has 2"]);
        assert_refused(solve(a.values().span(), (2, 2)), &["A has 4 rows", "B has 2"]);
        assert_refused(bsrsm_in_place(handle, &plan, unit, 1.0, &a, x.matrices_mut(4, 1)?), &["members", "B has 2"]);
        assert_refused(bsrmv(handle, 1.0, &a, b.vector(), 0.0, x.vectors_mut(4)?), &["4 elements", "x has 8"]);
        assert_eq!(x.download()?, [7.0; 8]);

        let upper = bsrsm_analysis(handle, &a, Upper, Operation::None)?;
        assert_refused(bsrilu0(handle, &upper, &mut a), &["lower triangle"]);
        let mut other = HostMatrix::<f64>::dominant(&mut Random::new(1), &band(2, 1), t.layout).upload(handle)?;
        assert_refused(bsrilu0(handle, &plan, &mut other), &["own lower triangle"]);
        assert_eq!(a.values().download()?, t.values);

        let oblong = pattern_of(2, [vec![1]]);
        let blocks = |size, padding| csr2bsr(handle, &oblong, &[1.0], BlockLayout::row_major(size), padding);
        assert_refused(bsrsm_analysis(handle, &blocks(1, Padding::Zero)?, Lower, Operation::None), &["1 by 2"]);
        assert_refused(blocks(2, Padding::Identity), &["identity", "1 by 2"]);
        assert_refused(blocks(0, Padding::Zero), &["block_dim is 0"]);
        assert_refused(blocks(usize::MAX, Padding::Zero), &["too large"]);
        assert_refused(BsrMatrix::new(handle, t.pattern, t.layout, b), &["12 values", "has 8"]);
        Ok(())
    });
}

#[test]
fn a_plan_serves_other_handles_on_its_device_only() {
    on_every_gpu(|handle| {
        let t = HostMatrix::<f64>::t();
        let plan = bsrsm_analysis(handle, &t.upload(handle)?, Lower, Operation::None)?;
        let solve = |handle: Handle| {
            let (a, mut b) = (t.upload(&handle)?, handle.upload(&[2.0, 9.0, 8.0, 15.0])?);
            bsrsm_in_place(&handle, &plan, Diagonal::NonUnit, 1.0, &a, b.matrices_mut(4, 1)?)?.check()?;
            b.download()
        };
        assert_eq!(solve(Handle::on(handle.device())?)?, [1.0, 2.0, 3.0, 4.0]);
        assert_refused(solve(Handle::on(Device::CPU)?), &["the plan is in the memory of"]);
        Ok(())
    });
}

#[test]
fn empty_problems_succeed() {
    on_every_device(|handle| {
        let (mut none, mut also_none) = (handle.zeros::<f64>(0)?, handle.zeros::<f64>(0)?);
        let t = HostMatrix::<f64>::t().upload(handle)?;
        let plan = bsrsm_analysis(handle, &t, Lower, Operation::None)?;
        bsrsm_in_place(handle, &plan, Diagonal::NonUnit, 1.0, &t, none.matrices_mut(4, 0)?)?.check()?;

        let mut a = csr2bsr::<f64>(handle, &pattern_of(0, []), &[], BlockLayout::row_major(3), Padding::Identity)?;
        let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
        assert_eq!((a.rows(), plan.levels()), (0, 0));
        bsrilu0(handle, &plan, &mut a)?.check()?;
        bsrsm_in_place(handle, &plan, Diagonal::NonUnit, 1.0, &a, none.matrices_mut(0, 5)?)?.check()?;
        bsrmv(handle, 1.0, &a, none.vector(), 0.0, also_none.vector_mut())
    });
}

#[test]
fn the_queried_workspace_suffices_whatever_it_holds() {
    on_every_device(|handle| {
        let mut handle = Handle::on(handle.device())?;
        let a = HostMatrix::<f64>::t().upload(&handle)?;
        let plan = bsrsm_analysis(&handle, &a, Lower, Operation::None)?;
        let mut b = handle.upload(&[2.0, 9.0, 8.0, 15.0])?;
        let mut solve =
            |handle: &Handle| bsrsm_in_place(handle, &plan, Diagonal::NonUnit, 1.0, &a, b.matrices_mut(4, 1)?)?.check();
        let bytes = handle.workspace_for(|| solve(&handle))?;
        handle.fix_workspace(bytes - 1)?;
        assert_refused(solve(&handle), &[&format!("needs {bytes} bytes")]);
        handle.give_workspace(handle.upload(&vec![0x7f; bytes])?)?;
        solve(&handle)?;
        assert_eq!(b.download()?, [1.0, 2.0, 3.0, 4.0]);
        Ok(())
    });
}
