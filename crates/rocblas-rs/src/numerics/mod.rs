//! check_numerics: scanning a routine's operands before and after its work, and saying what they hold.

mod findings;
mod operand;
mod scan;

pub use findings::Findings;
use hip_common::Backend;
use hip_common::call::Inspection;
use hip_common::prelude::*;
pub use operand::Operand;
pub use scan::sample_kernels;

/// The scans of one call.
pub struct Scans<'a> {
    pub inspection: &'a Inspection<'a>,
    pub precision: Precision,
    /// The members of each operand.
    pub count: i64,
    /// Whether the operands are scalars on the host, whatever the device. They share one line.
    pub on_host: bool,
}

impl<'a> Scans<'a> {
    pub fn new(inspection: &'a Inspection<'a>, precision: Precision, count: i64) -> Self {
        Self { inspection, precision, count, on_host: false }
    }

    /// Scans the inputs, does the work, and scans the outputs. An operand that is null or empty is passed over.
    ///
    /// # Safety
    /// The operands must be as [`Handle::run`] requires.
    pub unsafe fn around(&self, inputs: &[Operand], outputs: &[Operand]) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.check(Moment::Input, inputs) }?;
        (self.inspection.work)()?;
        // SAFETY: likewise.
        unsafe { self.check(Moment::Output, outputs) }
    }

    unsafe fn check(&self, moment: Moment, operands: &[Operand]) -> Result<()> {
        let operands: Vec<_> = operands.iter().copied().filter(Operand::has_elements).collect();
        // SAFETY: the caller vouches for the operands.
        unsafe {
            let findings: Vec<_> = self.scan(&operands)?.iter().map(|summary| summary.findings).collect();
            self.report(moment, &operands, &findings)
        }
    }

    /// Prints what the mode asks for, given each operand's findings, and fails at the first abnormal one if it says to.
    ///
    /// # Safety
    /// As for [`Self::around`]: an operand that fails is scanned again, for the place.
    pub unsafe fn report(&self, moment: Moment, operands: &[Operand], findings: &[Findings]) -> Result<()> {
        let mode = self.inspection.handle.check_numerics();
        let abnormal = Findings::abnormal_in(mode);
        let print = |findings: Findings| {
            if mode.contains(CheckNumerics::INFO) || (mode.contains(CheckNumerics::WARN) && findings.has_any(abnormal))
            {
                Sink::stderr().write_lines(&self.message(moment, findings));
            }
        };
        if self.on_host {
            print(findings.iter().fold(Findings::NONE, |all, &more| all | more));
        }
        for (operand, &findings) in operands.iter().zip(findings) {
            if !self.on_host {
                print(findings);
            }
            if mode.contains(CheckNumerics::FAIL) && findings.has_any(abnormal) {
                // SAFETY: the caller's promise is the same.
                let Some((index, found)) = unsafe { self.scan(&[*operand]) }?[0].first() else { continue };
                let ((member, element), function) = (operand.locate(index), self.inspection.function.clone());
                let (operand, kind) = (operand.name, found.abnormality());
                return Err(Error::Abnormal(Abnormal { function, moment, operand, member, element, kind }));
            }
        }
        Ok(())
    }

    unsafe fn scan(&self, operands: &[Operand]) -> Result<Vec<scan::Summary>> {
        let Self { inspection: Inspection { handle, findings, .. }, precision, count, on_host } = *self;
        let job = scan::Job { precision, count, wanted: Findings::abnormal_in(handle.check_numerics()) };
        // SAFETY: the caller vouches for the operands, and the driver for the memory of the findings.
        unsafe {
            match handle.backend() {
                Backend::Gpu(stream) if !on_host => job.on_gpu(handle.backend(), stream, operands, *findings),
                _ => Ok(operands.iter().map(|operand| job.on_cpu(operand)).collect()),
            }
        }
    }

    fn message(&self, moment: Moment, findings: Findings) -> String {
        let [nan, zero, infinity, subnormal] = [Findings::NAN, Findings::ZERO, Findings::INFINITY, Findings::SUBNORMAL]
            .map(|finding| u8::from(findings.has_any(finding)));
        let found = format!("has_NaN {nan} has_zero {zero} has_Inf {infinity} has_denorm {subnormal}");
        format!("Function name:\t{} :- {moment:?} :\t {found}", self.inspection.function)
    }
}
