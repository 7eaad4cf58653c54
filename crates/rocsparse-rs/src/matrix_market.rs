//! Matrix Market files, read by `sprs`.
//!
//! That reader trusts a file's header and indices and does not say where a file is wrong. So it is given only the
//! entries, after their number has been checked, and its indices are checked afterwards.

use std::fmt::Write;
use std::io::Cursor;
use std::path::Path;

use hip_common::{Complex64, Error, Result, Scalar};
use sprs::TriMat;
use sprs::io::read_matrix_market_from_bufread;

use crate::Pattern;

/// A file may have this many rows and columns beyond those that its entries could fill.
const MOST_EMPTY_LINES: usize = 1 << 20;
/// Symmetry doubles the entries, which are counted in 32 bits.
const MOST_ENTRIES: usize = i32::MAX as usize / 2;

/// A sparse matrix from a file in Matrix Market's coordinate format, ready for [`csr2bsr`](crate::csr2bsr).
///
/// Symmetry is expanded, repeated entries are added, and the entries of a `pattern` file are ones.
///
/// ```
/// # use rocsparse_rs::MatrixMarket;
/// # let path = std::env::temp_dir().join(format!("rocsparse-example-{}.mtx", std::process::id()));
/// std::fs::write(&path, "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 4\n2 1 -1\n")?;
/// let file = MatrixMarket::read(&path)?;
/// assert_eq!((file.pattern.columns(), file.values_as::<f64>()?), (&[0, 1, 0][..], vec![4.0, -1.0, -1.0]));
/// # std::fs::remove_file(path)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct MatrixMarket {
    /// Where the entries are.
    pub pattern: Pattern,
    /// A value for each entry of the pattern.
    pub values: Vec<Complex64>,
    /// Whether the file's field is `complex`.
    pub is_complex: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Numbers {
    Real,
    Complex,
    None,
}

/// A line that is neither blank nor a comment, with its number.
type Line<'a> = (usize, &'a str);

impl MatrixMarket {
    /// Reads a file, in UTF-8 or, with a byte-order mark, UTF-16.
    ///
    /// # Errors
    /// [`Error::File`], with the line and the cause. Time and memory follow the file's length, not its header.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let refuse = |cause| Error::File { path: path.as_ref().display().to_string(), cause };
        let bytes = std::fs::read(&path).map_err(|error| refuse(error.to_string()))?;
        parse(&encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n")).map_err(refuse)
    }

    /// The values in one precision.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the file is complex and `T` is not, or a value is too large for `T`.
    pub fn values_as<T: Scalar>(&self) -> Result<Vec<T>> {
        if self.is_complex && !T::PRECISION.is_complex() {
            return Err(Error::Unsupported { what: "a complex matrix in a real precision".into() });
        }
        let narrow = |&value: &Complex64| match T::narrow(value) {
            narrowed if narrowed.widen().is_finite() => Ok(narrowed),
            _ => Err(Error::Unsupported { what: format!("an entry of size {:e} in this precision", value.norm()) }),
        };
        self.values.iter().map(narrow).collect()
    }
}

fn parse(text: &str) -> Result<MatrixMarket, String> {
    let mut lines = (1..).zip(text.split(['\n', '\r']).map(str::trim)).filter(|(_, line)| !line.is_empty());
    let (numbers, symmetry) = banner(lines.next().ok_or("it is empty")?)?;
    let mut lines = lines.filter(|(_, line)| !line.starts_with('%'));
    let size_line = lines.next().ok_or("it ends before its line of sizes")?;
    let entries: Vec<Line> = lines.collect();
    let shape = shape(size_line, entries.len(), symmetry)?;

    let mut triplets = TriMat::new(shape);
    let mut sources = entries.iter().copied();
    let parsed = read_entries(&entries, numbers, symmetry)?;
    let (mut parsed, mut stores_lower) = (parsed.triplet_iter(), None);
    while let (Some((&value, (row, column))), Some(line)) = (parsed.next(), sources.next()) {
        if row >= shape.0 || column >= shape.1 {
            return Err(fault(line, &format!("lies outside the {} by {} matrix", shape.0, shape.1)));
        }
        if !value.is_finite() {
            return Err(fault(line, "is not finite"));
        }
        triplets.add_triplet(row, column, value);
        if symmetry != "general" && row != column {
            // Mirroring a matrix that was stored whole would double it off the diagonal.
            if *stores_lower.get_or_insert(row > column) != (row > column) {
                return Err(fault(line, &format!("is in a second triangle, but a {symmetry} file stores only one")));
            }
            parsed.next().into_iter().for_each(|(&mirrored, _)| triplets.add_triplet(column, row, mirrored));
        }
    }

    let (offsets, columns, values) = triplets.to_csr::<usize>().into_raw_storage();
    let narrow = |indices: Vec<usize>| indices.into_iter().map(|index| index as i32).collect::<Vec<_>>();
    let pattern = Pattern::new(shape.1, narrow(offsets), narrow(columns)).map_err(|error| error.to_string())?;
    if let Some(entry) = values.iter().position(|value| !value.is_finite()) {
        let row = pattern.offsets().partition_point(|&start| start as usize <= entry);
        return Err(format!("the sum of the entries at ({row}, {}) is not finite", pattern.columns()[entry] + 1));
    }
    Ok(MatrixMarket { pattern, values, is_complex: numbers == Numbers::Complex })
}

fn fault((number, line): Line, cause: &str) -> String {
    const MOST_SHOWN: usize = 60;
    format!("line {number}, {:?}, {cause}", line.chars().take(MOST_SHOWN).collect::<String>())
}

fn banner(line: Line) -> Result<(Numbers, &'static str), String> {
    let lowercase = line.1.to_lowercase();
    let ["%%matrixmarket", "matrix", "coordinate", field, symmetry] =
        lowercase.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return Err(fault(line, "is not `%%MatrixMarket matrix coordinate FIELD SYMMETRY`"));
    };
    let numbers = match field {
        "real" | "integer" => Numbers::Real,
        "complex" => Numbers::Complex,
        "pattern" => Numbers::None,
        _ => return Err(fault(line, "has a field that is not real, integer, complex or pattern")),
    };
    let known = ["general", "symmetric", "skew-symmetric", "hermitian"].into_iter().find(|&known| known == symmetry);
    Ok((
        numbers,
        known
            .ok_or_else(|| fault(line, "has a symmetry that is not general, symmetric, skew-symmetric or hermitian"))?,
    ))
}

fn shape(line: Line, found: usize, symmetry: &str) -> Result<(usize, usize), String> {
    let sizes: Vec<_> = line.1.split_whitespace().map(str::parse::<usize>).collect();
    let [Ok(rows), Ok(columns), Ok(promised)] = sizes[..] else {
        return Err(fault(line, "is not the numbers of rows, columns and entries"));
    };
    let most_lines = (2 * found + MOST_EMPTY_LINES).min(i32::MAX as usize);
    let cause = match () {
        () if promised != found => format!("promises {promised} entries, but {found} follow"),
        () if found > MOST_ENTRIES => format!("has over {MOST_ENTRIES} entries"),
        () if rows.max(columns) > most_lines => format!("has over {most_lines} rows or columns for {found} entries"),
        () if symmetry != "general" && rows != columns => format!("is not square, as a {symmetry} matrix must be"),
        () => return Ok((rows, columns)),
    };
    Err(fault(line, &cause))
}

/// Every entry as a complex one, each followed by its mirror image if it has one.
fn read_entries(entries: &[Line], numbers: Numbers, symmetry: &str) -> Result<TriMat<Complex64>, String> {
    const HEADER_LINES: usize = 2;
    let (rest, expected) = match numbers {
        Numbers::Complex => ("", "is not a row and a column, from 1, and two numbers"),
        Numbers::Real => (" 0", "is not a row and a column, from 1, and a number"),
        Numbers::None => (" 1 0", "is not a row and a column, from 1"),
    };
    let mut text =
        format!("%%MatrixMarket matrix coordinate complex {symmetry}\n{0} {0} {1}\n", usize::MAX, entries.len());
    entries.iter().try_for_each(|(_, line)| writeln!(text, "{line}{rest}")).map_err(|error| error.to_string())?;
    let mut reader = Cursor::new(&text);
    read_matrix_market_from_bufread(&mut reader).map_err(|_| {
        let line = entries[text[..reader.position() as usize].lines().count() - HEADER_LINES - 1];
        fault(
            line,
            &if symmetry == "skew-symmetric" { format!("{expected}, off the diagonal") } else { expected.into() },
        )
    })
}
