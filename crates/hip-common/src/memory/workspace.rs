//! The scratch memory of a handle's calls.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use super::allocation::{ALIGNMENT, Allocation};
use crate::gpu::Release;
use crate::raw::Address;
use crate::{Backend, Error, Result};

/// Who decides a workspace's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WorkspacePolicy {
    /// It grows to what each call needs.
    #[default]
    Growing,
    /// The program chose a size.
    Fixed,
    /// The program supplied the memory.
    Borrowed,
}

/// Scratch memory, whose contents last for one call.
#[derive(Debug, Default)]
pub struct Workspace {
    policy: Cell<WorkspacePolicy>,
    start: Cell<Address>,
    bytes: Cell<usize>,
    /// On a GPU this keeps outgrown memory too, since a captured graph may still use it.
    owned: RefCell<Vec<Allocation>>,
    /// The largest need so far, while a size query is open.
    query: Cell<Option<usize>>,
    in_use: Cell<bool>,
}

/// The memory of a running call.
pub(crate) enum Reserved<'a> {
    Workspace {
        workspace: &'a Workspace,
        bytes: usize,
    },
    /// A rayon thread that waits inside one call may steal a job that makes another, on the same thread-local handle.
    Apart(Allocation),
}

impl Reserved<'_> {
    #[inline]
    pub fn scratch(&self) -> Scratch<'_> {
        match self {
            Self::Workspace { workspace, bytes } => Scratch::supplied(workspace.start.get(), *bytes),
            Self::Apart(allocation) => Scratch::supplied(allocation.address, allocation.bytes),
        }
    }
}

impl Drop for Reserved<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Self::Workspace { workspace, .. } = self {
            workspace.in_use.set(false);
        }
    }
}

impl Workspace {
    /// Who decides the size.
    pub fn policy(&self) -> WorkspacePolicy {
        self.policy.get()
    }

    /// The size now.
    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    /// Makes calls note their needs and do nothing else. False if they already do.
    pub fn start_query(&self) -> bool {
        let starts = !self.is_querying();
        if starts {
            self.query.set(Some(0));
        }
        starts
    }

    /// Whether a size query is open.
    #[inline]
    pub fn is_querying(&self) -> bool {
        self.query.get().is_some()
    }

    /// The largest need in the open query.
    pub fn queried(&self) -> Option<usize> {
        self.query.get()
    }

    /// Ends the open query, and gives its largest need.
    pub fn stop_query(&self) -> Option<usize> {
        self.query.take()
    }

    pub(crate) fn note(&self, bytes: usize) {
        self.query.set(self.query.get().max(Some(bytes)));
    }

    /// Uses the caller's memory from now on.
    ///
    /// # Safety
    /// It must be `bytes` of the handle's device, which nothing else uses until the workspace is changed and the
    /// calls before that are done. No call may be running.
    pub unsafe fn borrow(&self, start: Address, bytes: usize) {
        self.free();
        self.set(WorkspacePolicy::Borrowed, start, bytes);
    }

    pub(crate) fn keep(&self, allocation: Allocation) {
        self.free();
        self.push(WorkspacePolicy::Borrowed, allocation);
    }

    pub(crate) fn fix(&self, backend: &Backend, bytes: usize) -> Result<()> {
        let allocation = Allocation::new(backend, bytes, Release::WhenDeviceIsIdle)?;
        self.free();
        self.push(WorkspacePolicy::Fixed, allocation);
        Ok(())
    }

    pub(crate) fn free(&self) {
        self.owned.take();
        self.set(WorkspacePolicy::Growing, Address::NULL, 0);
    }

    #[inline]
    pub(crate) fn reserve(&self, backend: &Backend, needed: usize) -> Result<Reserved<'_>> {
        if self.in_use.get() {
            return Allocation::new(backend, needed, Release::InStreamOrder).map(Reserved::Apart);
        }
        if needed > self.bytes() {
            self.grow(backend, needed)?;
        }
        self.in_use.set(true);
        Ok(Reserved::Workspace { workspace: self, bytes: needed })
    }

    fn grow(&self, backend: &Backend, needed: usize) -> Result<()> {
        if self.policy() != WorkspacePolicy::Growing {
            return Err(Error::WorkspaceTooSmall { needed, fixed: self.bytes() });
        }
        // Growing by half at least bounds the outgrown memory by twice the last.
        let generous = needed.max(self.bytes().saturating_add(self.bytes() / 2));
        let allocate = |bytes: usize| Allocation::new(backend, bytes, Release::WhenDeviceIsIdle);
        let allocation =
            allocate(generous).or_else(|error| if generous > needed { allocate(needed) } else { Err(error) })?;
        if matches!(backend, Backend::Cpu) {
            self.free();
        }
        self.push(WorkspacePolicy::Growing, allocation);
        Ok(())
    }

    fn push(&self, policy: WorkspacePolicy, allocation: Allocation) {
        self.set(policy, allocation.address, allocation.bytes);
        self.owned.borrow_mut().push(allocation);
    }

    fn set(&self, policy: WorkspacePolicy, start: Address, bytes: usize) {
        self.policy.set(policy);
        self.start.set(start);
        self.bytes.set(bytes);
    }
}

/// The workspace that pieces of these sizes take together. `None` stands for a size that overflowed.
pub fn scratch_bytes(pieces: impl IntoIterator<Item = Option<usize>>) -> Result<usize> {
    let add = |sum: usize, piece: Option<usize>| sum.checked_add(piece?.checked_next_multiple_of(ALIGNMENT)?);
    pieces.into_iter().try_fold(0, add).ok_or_else(|| Error::overflow("the workspace"))
}

/// One call's share of the workspace, with any contents. A clone hands out the same pieces again.
#[derive(Clone, Debug)]
pub struct Scratch<'a> {
    start: Address,
    bytes: usize,
    workspace: PhantomData<&'a ()>,
}

impl Scratch<'_> {
    /// A buffer that the caller supplied for one call, as rocSPARSE's callers do.
    pub fn supplied(start: Address, bytes: usize) -> Self {
        Self { start, bytes, workspace: PhantomData }
    }

    /// The next piece, as aligned as the workspace is, up to 64 bytes.
    ///
    /// # Errors
    /// [`Error::WorkspaceTooSmall`] if the call takes more than it asked for.
    pub fn take(&mut self, bytes: usize) -> Result<Address> {
        let (piece, needed) = (self.start, scratch_bytes([Some(bytes)])?);
        self.bytes = self.bytes.checked_sub(needed).ok_or(Error::WorkspaceTooSmall { needed, fixed: self.bytes })?;
        self.start = piece.plus(needed);
        Ok(piece)
    }
}
