//! The parts of the headers that follow from the declarations: versions, enums and prototypes.

use hip_common::logging::Library;

use crate::door::{Constant, Enumeration, Export, Function};
use crate::{blas, solver, sparse};

const WIDTH: usize = 120;
const INDENT: &str = "    ";

/// Each generated header's path under `include`, and its text.
pub fn generated() -> [(String, String); 3] {
    [
        header(Library::Blas, blas::ENUMS, blas::FUNCTIONS),
        header(Library::Solver, solver::ENUMS, solver::FUNCTIONS),
        header(Library::Sparse, sparse::ENUMS, sparse::FUNCTIONS),
    ]
}

fn header(library: Library, enums: &[Enumeration], functions: &[&[Function]]) -> (String, String) {
    let prefix = library.prefix();
    let heading = format!(
        "/* roc-capi: included by <{prefix}/{prefix}.h>. Generated from the library's own declarations, by\n \
         * `UPDATE_HEADERS=1 cargo test --workspace --test c headers`. */\n"
    );
    let sections = [heading, version(library)].into_iter().chain(enums.iter().map(enumeration));
    let sections = sections.chain(functions.iter().copied().flatten().map(function));
    (format!("{prefix}/{prefix}-declarations.h"), sections.collect::<Vec<_>>().join("\n"))
}

fn version(library: Library) -> String {
    let prefix = library.prefix().to_uppercase();
    let parts = ["MAJOR", "MINOR", "PATCH"].into_iter().zip(library.version().split('.'));
    parts.map(|(part, number)| format!("#define {prefix}_VERSION_{part} {number}\n")).collect()
}

fn enumeration(Enumeration { name, comment: lines, constants }: &Enumeration) -> String {
    let constant = |Constant { name, number, .. }: &Constant| format!("{INDENT}{} = {number}", name.to_string_lossy());
    let constants = constants.iter().map(constant).collect::<Vec<_>>().join(",\n");
    format!("{}typedef enum {name}_ {{\n{constants}\n}} {name};\n", comment(lines))
}

fn function(function: &Function) -> String {
    let exports = function.exports.iter().copied().flatten().copied().flatten();
    comment(function.comment) + &exports.map(prototype).collect::<String>()
}

fn prototype(Export { variant, result, parameters }: &Export) -> String {
    let mut text = format!("{} {}(", result(variant), variant.name);
    for (index, (name, spelling)) in parameters.iter().enumerate() {
        let parameter = format!("{} {name}", spelling(variant));
        let used = text.lines().last().map_or(0, str::len);
        match index {
            0 => {}
            _ if used + parameter.len() + ", );".len() > WIDTH => text += &format!(",\n{INDENT}"),
            _ => text += ", ",
        }
        text += &parameter;
    }
    text + if parameters.is_empty() { "void);\n" } else { ");\n" }
}

/// Each line begins with the space after its `///`.
fn comment(lines: &[&str]) -> String {
    format!("/*{} */\n", lines.join("\n *"))
}
