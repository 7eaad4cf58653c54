//! The result of analysing one triangle, in the form that its device uses.

use hip_common::{Backend, Device, Error, Result, Triangle};

use super::dependencies::Dependencies;
use super::problem::{Factorisation, System};
use super::{Pattern, cpu, gpu};

/// It depends on the pattern alone, and never changes.
#[derive(Debug)]
pub struct Analysis {
    pub block_rows: usize,
    pub blocks: usize,
    /// The blocks off the diagonal that are inside the triangle.
    pub links: usize,
    pub levels: usize,
    pub missing_diagonal: Option<usize>,
    device: Device,
    schedule: Schedule,
}

#[derive(Debug)]
enum Schedule {
    Cpu(cpu::Schedule),
    Gpu(gpu::Schedule),
}

impl Analysis {
    pub fn new(
        backend: &Backend,
        pattern: &Pattern,
        block_size: usize,
        triangle: Triangle,
        transposed: bool,
    ) -> Result<Self> {
        let dependencies = Dependencies::new(pattern, triangle, transposed);
        let order = dependencies.level_order();
        Ok(Self {
            block_rows: pattern.height(),
            blocks: pattern.columns().len(),
            links: dependencies.total_links(),
            levels: order.level_count(),
            missing_diagonal: dependencies.missing_diagonal,
            device: backend.device(),
            schedule: match backend {
                Backend::Cpu => Schedule::Cpu(cpu::Schedule::new(dependencies, &order, block_size)),
                Backend::Gpu(_) => Schedule::Gpu(gpu::Schedule::new(backend, &dependencies, &order)?),
            },
        })
    }

    /// # Safety
    /// The operands must be memory of the backend's device, as large as this analysis and their sizes say.
    pub unsafe fn solve(&self, backend: &Backend, system: &System) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe {
            match (&self.schedule, backend) {
                (Schedule::Cpu(schedule), Backend::Cpu) => cpu::solve(schedule, system),
                (Schedule::Gpu(schedule), Backend::Gpu(stream)) => {
                    gpu::solve(stream, schedule.on(backend)?, self, system)?;
                }
                _ => return Err(self.elsewhere(backend)),
            }
        }
        Ok(())
    }

    /// # Safety
    /// As for [`Self::solve`], and this must be the analysis of that matrix's lower triangle, untransposed.
    pub unsafe fn factor(&self, backend: &Backend, problem: &Factorisation) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe {
            match (&self.schedule, backend) {
                (Schedule::Cpu(schedule), Backend::Cpu) => cpu::factor(schedule, problem),
                (Schedule::Gpu(schedule), Backend::Gpu(stream)) => gpu::factor(stream, schedule.on(backend)?, problem)?,
                _ => return Err(self.elsewhere(backend)),
            }
        }
        Ok(())
    }

    fn elsewhere(&self, backend: &Backend) -> Error {
        Error::OtherDevice { argument: "the plan", home: self.device.to_string(), device: backend.device().to_string() }
    }
}
