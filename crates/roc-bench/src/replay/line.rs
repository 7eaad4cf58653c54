//! One command: the routine that it names, and its flags.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use hip_common::logging::{Lettered, Library};
use hip_common::raw::{Choice, Form};
use hip_common::{Complex64, Order, Precision};

use super::{Job, Routine, routines};
use crate::measure::Spacing;

/// Other spellings, each with the one that logs use.
const ALIASES: &[(&str, &str)] = &[
    ("--function", "-f"),
    ("--precision", "-r"),
    ("--a_type", "-r"),
    ("--iters", "-i"),
    ("--cold_iters", "-j"),
    ("--verify", "-v"),
    ("-d", "--device"),
    ("--batch", "--batch_count"),
    ("--sizem", "-m"),
    ("--sizen", "-n"),
    ("--sizek", "-k"),
    ("-h", "--help"),
];

/// The flags that take no value.
const SWITCHES: &[&str] = &["--help", "--atomics_allowed", "--atomics_not_allowed"];

/// AMD's programs take these with any routine, and ignore those that it lacks. Other flags must be the routine's.
const TOLERATED: &str = "-m -n -k -i -j -v --device --api --atomics_allowed --atomics_not_allowed --batch_count \
    --b_type --alpha --alphai --beta --betai --incx --incy --lda --ldb --ldc --nrhs --side --uplo --diag --transposeA \
    --transposeB --stride_a --stride_b --stride_c --stride_x --stride_y --strideA --strideB";

/// A command, whose flags are read as they are asked for.
pub struct Line {
    pub routine: &'static Routine,
    pub precision: Precision,
    pub form: Form,
    flags: Flags,
}

struct Flags {
    given: Vec<(String, String)>,
    /// The flags that have been asked for, with their defaults.
    asked: RefCell<Vec<(String, Option<String>)>>,
}

/// The library whose bench program `path` names.
pub fn program(path: &str) -> Option<Library> {
    let name = Path::new(path).file_stem()?.to_str()?.strip_suffix("-bench")?;
    Library::ALL.into_iter().find(|library| library.prefix() == name)
}

impl Flags {
    fn parse(words: &[&str]) -> Result<Self> {
        let (mut words, mut given) = (words.iter().copied(), Vec::new());
        while let Some(word) = words.next() {
            ensure!(word.starts_with('-'), "{} stands where a flag should", quoted(word));
            let (name, joined) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, usual)| usual);
            let value = if SWITCHES.contains(&name) { Some("") } else { joined.or_else(|| words.next()) };
            given.push((name.into(), value.with_context(|| format!("{} needs a value", quoted(name)))?.into()));
        }
        Ok(Self { given, asked: RefCell::default() })
    }

    /// The last value that was given.
    fn text(&self, flag: &str, default: Option<String>) -> Option<&str> {
        self.asked.borrow_mut().push((flag.into(), default));
        self.given.iter().rfind(|(name, _)| name == flag).map(|(_, value)| value.as_str())
    }
}

impl Line {
    /// Reads the words that follow a program's name. With a `library`, only its routines can be named.
    pub fn parse(library: Option<Library>, words: &[&str]) -> Result<Self> {
        let flags = Flags::parse(words)?;
        let known = || routines().filter(|routine| library.is_none_or(|library| routine.library == library));
        let names = || known().map(|routine| routine.name).collect::<Vec<_>>().join(", ");
        let function = flags.text("-f", None).with_context(|| format!("-f must name a routine: {}", names()))?;
        let narrow = function.strip_suffix("_64").unwrap_or(function);
        let form_of = |routine: &Routine| {
            let suffix = narrow.strip_prefix(routine.name)?;
            let form = [Form::Plain, Form::Strided, Form::Pointers].into_iter().find(|form| form.suffix() == suffix);
            form.filter(|&form| form == Form::Plain || routine.library != Library::Sparse)
        };
        let Some((routine, form)) = known().find_map(|routine| Some((routine, form_of(routine)?))) else {
            bail!("there is no routine {}; there are {}", quoted(function), names());
        };

        let spelt = flags.text("-r", Some(routine.library.precision_name(Precision::F32))).unwrap_or("s");
        let is_spelt = |&precision: &Precision| Library::ALL.iter().any(|it| it.precision_name(precision) == spelt);
        let Some(precision) = routine.precisions.iter().copied().find(is_spelt) else {
            let names: Vec<_> = routine.precisions.iter().map(|&it| routine.library.precision_name(it)).collect();
            bail!("-r is {}, but {} takes {}", quoted(spelt), routine.name, names.join(", "));
        };
        Ok(Self { routine, precision, form, flags })
    }

    /// The call that the line describes. Flags that are not the routine's own must have been read before.
    pub fn job(&self) -> Result<Job> {
        let job = (self.routine.read)(self)?;
        let asked = self.flags.asked.borrow();
        let is_known = |name: &str| {
            asked.iter().any(|(flag, _)| flag == name) || TOLERATED.split_whitespace().any(|flag| flag == name)
        };
        match self.flags.given.iter().find(|(name, _)| !is_known(name)) {
            Some((name, _)) => bail!("{} has no flag {}", self.routine.name, quoted(name)),
            None => Ok(job),
        }
    }

    /// The flags that have been asked for so far, each with its default if it has one.
    pub fn asked(&self) -> Vec<(String, Option<String>)> {
        self.flags.asked.borrow().clone()
    }

    /// Whether the line gives a flag.
    pub fn has(&self, flag: &str) -> bool {
        self.flags.given.iter().any(|(name, _)| name == flag)
    }

    /// A flag that may be absent.
    pub fn optional<T: FromStr<Err: Display>>(&self, flag: &str) -> Result<Option<T>> {
        self.flags.text(flag, None).map(|text| parsed(flag, text)).transpose()
    }

    /// A number or a word.
    pub fn get<T: FromStr<Err: Display> + Display>(&self, flag: &str, default: T) -> Result<T> {
        self.flags.text(flag, Some(default.to_string())).map_or(Ok(default), |text| parsed(flag, text))
    }

    /// A number that cannot be negative.
    pub fn size(&self, flag: &str, default: usize) -> Result<usize> {
        size(flag, self.get(flag, i64::try_from(default).unwrap_or(i64::MAX))?)
    }

    /// A number that cannot be negative, and has no default.
    pub fn optional_size(&self, flag: &str) -> Result<Option<usize>> {
        self.optional(flag)?.map(|value| size(flag, value)).transpose()
    }

    /// A flag that takes 0 or 1.
    pub fn is_set(&self, flag: &str) -> Result<bool> {
        Ok(self.get(flag, 0_u8)? != 0)
    }

    /// An option that is spelt with a letter.
    pub fn letter<E: Lettered>(&self, flag: &str, default: E) -> Result<E> {
        let letter = self.get(flag, letter_of(default))?.to_ascii_uppercase();
        let valid = || E::SPELLINGS.iter().filter_map(|&(choice, letter, _)| Some((choice.get("").ok()?, letter)));
        valid().find_map(|(option, spelt)| (spelt == letter).then_some(option)).with_context(|| {
            let letters: Vec<_> = valid().map(|(_, letter)| letter.to_string()).collect();
            format!("{flag} is {letter:?}, but must be {}", letters.join(" or "))
        })
    }

    /// `--alpha` with `--alphai`, for the name `alpha`.
    pub fn scalar(&self, name: &str, default: f64) -> Result<Complex64> {
        let real = self.get(&format!("--{name}"), default)?;
        Ok(Complex64::new(real, if self.precision.is_complex() { self.get(&format!("--{name}i"), 0.0)? } else { 0.0 }))
    }

    /// The members of the batch, as given: in the plain form, one.
    pub fn signed_count(&self) -> Result<i64> {
        if self.form == Form::Plain { Ok(1) } else { self.get("--batch_count", 1) }
    }

    /// The members of the batch, for a routine that refuses a negative number.
    pub fn count(&self) -> Result<usize> {
        size("--batch_count", self.signed_count()?)
    }

    /// The form of the operand `name`, such as `x` or `a`, and its stride if the line gives one.
    pub fn placement(&self, name: &str) -> Result<(Form, Option<i64>)> {
        Ok(match (self.form, self.routine.library) {
            (Form::Plain, _) => (Form::Plain, None),
            (Form::Strided, Library::Solver) => {
                (self.form, self.optional(&format!("--stride{}", name.to_uppercase()))?)
            }
            (Form::Strided, _) => (self.form, self.optional(&format!("--stride_{name}"))?),
            (Form::Pointers, _) => match self.optional(&format!("--strided_{name}"))? {
                Some(stride) => (Form::Strided, Some(stride)),
                None => (Form::Pointers, None),
            },
        })
    }

    /// How the matrices `name`, such as `a`, lie in memory. A negative stride is timed as its mirror image.
    pub fn spacing(&self, name: &str) -> Result<Spacing> {
        let (ld_flag, (form, stride)) = (format!("--ld{name}"), self.placement(name)?);
        Ok(Spacing {
            order: self.letter(&format!("--order_{name}"), Order::ColumnMajor)?,
            ld: self.optional_size(&ld_flag)?,
            stride: stride.map(|stride| stride.unsigned_abs() as usize),
            form: Some(form),
        })
    }
}

/// The letter that stands for an option in flags and columns.
pub fn letter_of<E: Lettered>(option: E) -> char {
    E::SPELLINGS.iter().find(|(choice, ..)| *choice == Choice::Valid(option)).map_or('?', |&(_, letter, _)| letter)
}

fn parsed<T: FromStr<Err: Display>>(flag: &str, text: &str) -> Result<T> {
    text.parse().map_err(|cause| anyhow!("{flag} cannot be {}: {cause}", quoted(text)))
}

fn size(flag: &str, value: i64) -> Result<usize> {
    usize::try_from(value).map_err(|_| anyhow!("{flag} is {value}, but must be at least 0"))
}

/// The start of some text from a log, in a form that a terminal shows and does not obey.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let start: String = text.chars().take(MOST_CHARACTERS).collect();
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}
