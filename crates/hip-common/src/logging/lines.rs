//! The text of each layer, in the format of each library.

use num_complex::Complex64;

use super::description::{Argument, Spacing};
use super::{Description, General, Library, Value, Width};
use crate::Order;
use crate::raw::{Choice, Form, RawCoefficient};

/// What rocBLAS's lines say of a handle's atomics mode. No result here depends on it.
pub fn atomics(allowed: bool) -> &'static str {
    if allowed { "atomics_allowed" } else { "atomics_not_allowed" }
}

/// What stands before a stage that `depth` others enclose.
pub fn indent(depth: usize) -> String {
    "    ".repeat(depth)
}

/// A line of rocBLAS's or rocSPARSE's trace.
pub fn trace_line(library: Library, function: String, values: &[Value], atomics_allowed: bool) -> String {
    let mut fields = vec![function];
    fields.extend(values.iter().map(|&value| match value {
        Value::Letter(_, number) if library == Library::Sparse => number.to_string(),
        Value::Scalar(scalar, precision) if precision.is_complex() => {
            let Complex64 { re, im } = number(scalar);
            let parts = format!("{},{}", General(re), General(im));
            if library == Library::Sparse { parts } else { format!("({parts})") }
        }
        _ => text(value),
    }));
    if library == Library::Blas {
        fields.push(atomics(atomics_allowed).into());
    }
    fields.join(",")
}

impl Description {
    pub(super) fn traced_values(&self) -> Vec<Value> {
        let mut values = Vec::new();
        for argument in &self.arguments {
            match *argument {
                Argument::Traced(value) => values.push(value),
                Argument::Operand { name, origin, spacing } => {
                    values.extend([origin.address.into(), spacing.named(name).1]);
                    values.extend((self.form == Form::Strided).then_some(Value::Integer(origin.stride)));
                }
                Argument::Count(_, count) if self.form != Form::Plain => values.push(count.into()),
                _ => {}
            }
        }
        values
    }

    pub(super) fn bench_line(&self, atomics_allowed: bool) -> Option<String> {
        let (api, twin) = match (self.width, self.library) {
            (Width::Narrow, _) => ("", ""),
            (Width::Wide, Library::Blas) => (" --api 1", ""),
            (Width::Wide, _) => ("", "_64"),
        };
        let (program, routine, form) = (self.library.prefix(), self.bench_name?, self.form.suffix());
        let precision = self.library.precision_name(self.precision);
        let mut line = format!("./{program}-bench{api} -f {routine}{form}{twin} -r {precision}");
        for (flag, value) in self.flags() {
            line += &format!(" {flag} {}", text(value));
            if let Value::Scalar(RawCoefficient::Value(scalar), _) = value
                && scalar.im != 0.0
            {
                line += &format!(" {flag}i {}", General(scalar.im));
            }
        }
        if self.library == Library::Blas && !atomics_allowed {
            line += " --atomics_not_allowed";
        }
        Some(line)
    }

    /// AMD's flags, and after them ours for the layouts that only Rust can express.
    fn flags(&self) -> Vec<(String, Value)> {
        let (mut flags, mut ours) = (Vec::new(), Vec::new());
        for argument in &self.arguments {
            match *argument {
                Argument::Flag(ref flag, value) => flags.push((flag.clone(), value)),
                Argument::Operand { name, origin, spacing } => {
                    let (lower, (step_name, step)) = (name.to_lowercase(), spacing.named(name));
                    flags.push((format!("--{step_name}"), step));
                    let stride = origin.stride.into();
                    match (self.form, self.library) {
                        (Form::Strided, Library::Solver) => flags.push((format!("--stride{name}"), stride)),
                        (Form::Strided, _) => flags.push((format!("--stride_{lower}"), stride)),
                        (form, _) if form != origin.form => ours.push((format!("--strided_{lower}"), stride)),
                        _ => {}
                    }
                    if let Spacing::Leading(_, order @ Order::RowMajor) = spacing {
                        ours.push((format!("--order_{lower}"), Choice::Valid(order).into()));
                    }
                }
                Argument::Count(name, count) if self.form != Form::Plain => {
                    flags.push((format!("--{name}"), count.into()));
                }
                _ => {}
            }
        }
        flags.extend(ours);
        flags
    }

    /// What tells this call from others in rocBLAS's profile.
    pub(super) fn profile_keys(&self, atomics_allowed: bool) -> String {
        let mut keys = format!("rocblas_function: \"{}\", atomics_mode: {}", self.function(), atomics(atomics_allowed));
        let mut add = |key: &str, value| match value {
            Value::Letter(letter, _) => keys += &format!(", {key}: '{letter}'"),
            _ => keys += &format!(", {key}: {}", text(value)),
        };
        for argument in &self.arguments {
            match *argument {
                Argument::Key(key, value) => add(key, value),
                Argument::Operand { name, origin, spacing } => {
                    let (step_name, step) = spacing.named(name);
                    add(&step_name, step);
                    if self.form == Form::Strided {
                        add(&format!("stride_{name}"), origin.stride.into());
                    }
                }
                Argument::Count(name, count) if self.form != Form::Plain => add(name, count.into()),
                _ => {}
            }
        }
        keys
    }

    /// The name of this work as a stage of a solver.
    pub(super) fn stage_name(&self) -> String {
        format!("{}_{}_template", self.library.prefix(), self.routine)
    }

    /// What follows that name in rocSOLVER's trace.
    pub(super) fn stage_fields(&self) -> String {
        let mut fields = Vec::new();
        for argument in &self.arguments {
            match *argument {
                Argument::Key(key, value) => fields.push(format!("{key}: {}", text(value))),
                Argument::Operand { name, origin, spacing } => {
                    let (step_name, step) = spacing.named(name);
                    fields.push(format!(
                        "shift{}: {}, {step_name}: {}",
                        name.to_uppercase(),
                        origin.offset,
                        text(step)
                    ));
                }
                Argument::Count(_, count) => fields.push(format!("bc: {count}")),
                _ => {}
            }
        }
        format!(" ({})", fields.join(", "))
    }
}

impl Spacing {
    /// As `incx` or `lda`.
    fn named(self, operand: &str) -> (String, Value) {
        let (kind, step) = match self {
            Self::Increment(increment) => ("inc", increment),
            Self::Leading(ld, _) => ("ld", ld),
        };
        (format!("{kind}{}", operand.to_lowercase()), step.into())
    }
}

/// A value as one word. Of a scalar, that is its real part.
fn text(value: Value) -> String {
    match value {
        Value::Integer(integer) => integer.to_string(),
        Value::Pointer(address) => address.to_string(),
        Value::Letter(letter, _) => letter.into(),
        Value::Word(word) => word.into(),
        Value::Scalar(scalar, _) => General(number(scalar).re).to_string(),
        Value::Class(scalar, _) => {
            let class = [0.0, 1.0, -1.0].into_iter().find(|&class| number(scalar) == Complex64::from(class));
            format!("{:.1}", class.unwrap_or(2.0))
        }
    }
}

fn number(scalar: RawCoefficient) -> Complex64 {
    match scalar {
        RawCoefficient::Value(value) => value,
        _ => Complex64::new(f64::NAN, f64::NAN),
    }
}
