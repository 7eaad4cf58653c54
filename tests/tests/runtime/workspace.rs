//! A handle's workspace, and the pool behind its reports.

use std::cell::RefCell;

use hip_common::call::{Call, Scratch, Work, WorkspacePolicy, scratch_bytes};
use hip_common::raw::Address;
use roc_tests::*;

/// A call that fills pieces of workspace, each with its own byte, and checks that they keep it.
pub struct Needs<'a> {
    pieces: &'a [usize],
    /// Runs between the filling and the checking.
    meanwhile: &'a dyn Fn() -> Result<()>,
    taken: RefCell<Vec<Address>>,
}

impl<'a> Needs<'a> {
    /// Where the pieces were.
    pub fn run(handle: &Handle, pieces: &'a [usize]) -> Result<Vec<Address>> {
        Self::run_around(handle, pieces, &|| Ok(()))
    }

    fn run_around(handle: &Handle, pieces: &'a [usize], meanwhile: &'a dyn Fn() -> Result<()>) -> Result<Vec<Address>> {
        let call = Self { pieces, meanwhile, taken: RefCell::default() };
        // SAFETY: the call has no operands.
        unsafe { handle.run(&call) }?;
        Ok(call.taken.take())
    }
}

impl Call for Needs<'_> {
    fn workspace(&self, _: &Handle) -> Result<usize> {
        scratch_bytes(self.pieces.iter().copied().map(Some))
    }

    unsafe fn check(&self, _: &Handle) -> Result<Work> {
        Ok(Work::Needed)
    }

    unsafe fn execute(&self, handle: &Handle, mut scratch: Scratch<'_>) -> Result<()> {
        let taken = self.pieces.iter().map(|&bytes| scratch.take(bytes)).collect::<Result<Vec<_>>>()?;
        assert_refused(scratch.take(1), &["workspace"]);
        for (&piece, &bytes) in taken.iter().zip(self.pieces) {
            // SAFETY: the piece is that large.
            unsafe { handle.backend().fill(piece, bytes as u8, bytes) }?;
        }
        (self.meanwhile)()?;
        for (&piece, &bytes) in taken.iter().zip(self.pieces) {
            // SAFETY: as above.
            assert_eq!(unsafe { handle.backend().read_vec::<u8>(piece, bytes) }?, vec![bytes as u8; bytes]);
        }
        self.taken.replace(taken);
        Ok(())
    }
}

#[test]
fn pieces_are_apart_and_aligned_and_the_workspace_is_reused() {
    on_every_device(|handle| {
        let pieces = Needs::run(handle, &[1, 0, 65, 1000])?;
        assert!(pieces.iter().all(|piece| piece.0 % 64 == 0), "{pieces:?}");
        assert_eq!(Needs::run(handle, &[500])?[0], pieces[0]);
        Needs::run(handle, &[100_000, 3]).map(drop)
    });
}

#[test]
fn a_query_gives_the_largest_need_and_does_no_work() {
    on_every_device(|handle| {
        let mut handle = Handle::on(handle.device())?;
        let calls = |handle: &Handle| Needs::run(handle, &[100, 100]).and(Needs::run(handle, &[10]));
        let bytes = handle.workspace_for(|| calls(&handle).inspect(|taken| assert!(taken.is_empty())))?;
        assert_eq!((bytes, handle.workspace().bytes()), (256, 0));
        handle.fix_workspace(bytes)?;
        calls(&handle)?;
        handle.fix_workspace(bytes - 1)?;
        assert_refused(Needs::run(&handle, &[100, 100]), &["needs 256 bytes", "fixed at 255"]);

        assert_refused(handle.workspace_for(|| handle.workspace_for(|| Ok(()))), &["within another"]);
        assert!(!handle.workspace().is_querying());
        handle.free_workspace();
        calls(&handle).map(drop)
    });
}

#[test]
fn a_given_workspace_is_used_and_never_grown() {
    on_every_device(|other| {
        let mut handle = Handle::on(other.device())?;
        let buffer = handle.zeros::<u8>(1024)?;
        let address = buffer.address();
        handle.give_workspace(buffer)?;
        assert_eq!(Needs::run(&handle, &[1024])?, [address]);
        assert_refused(Needs::run(&handle, &[1025]), &["1088", "1024"]);
        if other.device().is_gpu() {
            assert_refused(handle.give_workspace(other.zeros(8)?), &["another handle"]);
        }
        assert_eq!((handle.workspace().policy(), handle.workspace().bytes()), (WorkspacePolicy::Borrowed, 1024));
        Ok(())
    });
}

#[test]
fn an_impossible_workspace_is_refused_and_the_old_one_kept() {
    on_every_device(|handle| {
        let mut handle = Handle::on(handle.device())?;
        let before = Needs::run(&handle, &[64])?;
        assert_refused(Needs::run(&handle, &[1 << 50]), &["no room for 1125899906842624 bytes"]);
        assert_refused(Needs::run(&handle, &[usize::MAX / 2 + 1; 2]), &["workspace", "overflows"]);
        assert_refused(handle.fix_workspace(usize::MAX), &["no room"]);
        assert_eq!(Needs::run(&handle, &[64])?, before);
        Ok(())
    });
}

#[test]
fn a_call_within_a_call_neither_shares_nor_frees_its_workspace() {
    on_every_device(|handle| {
        let inner = || Needs::run(handle, &[50]).and(Needs::run(handle, &[100_001])).map(drop);
        let outer = Needs::run_around(handle, &[100], &inner)?;
        assert_eq!(Needs::run(handle, &[100])?, outer);
        Ok(())
    });
}

#[test]
fn outgrown_memory_stays_valid_for_graphs_and_is_bounded() {
    on_emulators(|handle| {
        let first = Needs::run(handle, &[64])?[0];
        let counts = counted(|| (1..200).try_for_each(|steps| Needs::run(handle, &[64 * steps]).map(drop)))?;
        assert!(counts.allocations <= 14, "{counts:?}");
        // SAFETY: the emulator checks the address.
        unsafe { handle.backend().fill(first, 0, 64) }
    });
}

fn report<'a>(handle: &'a Handle, info: &[i32]) -> Result<Report<'a>> {
    // SAFETY: the report has an integer for each member.
    unsafe { Report::of(handle, info.len(), |address| handle.backend().write(address, info)) }
}

#[test]
fn reports_that_are_alive_together_keep_their_own_failures() {
    on_every_device(|handle| {
        let (bad, good, empty) = (report(handle, &[0, 3, 0, 1])?, report(handle, &[0; 4])?, report(handle, &[])?);
        assert_eq!(bad.wait()?, [Failure { item: 1, pivot: 3 }, Failure { item: 3, pivot: 1 }]);
        assert_refused(bad.check(), &["2 of 4", "system 1", "pivot 3"]);
        // SAFETY: no such report can be made.
        assert_refused(unsafe { Report::of(handle, usize::MAX, |_| Ok(())) }, &["overflows"]);
        good.check().and(empty.check())
    });
}

#[test]
fn warm_reports_and_workspace_allocate_nothing() {
    on_emulators(|handle| {
        let calls = || Needs::run(handle, &[300]).and(report(handle, &[0; 100])).map(drop);
        assert_eq!([counted(calls)?.allocations, counted(calls)?.allocations], [2, 0]);
        Ok(())
    });
}
