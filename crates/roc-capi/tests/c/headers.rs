//! The headers, the declarations that they come from, and the library's symbols all agree.

use std::collections::BTreeSet;
use std::process::Command;
use std::{env, fs};

use crate::support::{INCLUDES, PREFIX, STRICT, cc, cxx, source, succeed};

const LIBRARIES: [&str; 3] = ["rocblas", "rocsolver", "rocsparse"];

#[test]
fn are_what_the_declarations_give() {
    for (path, text) in roc_capi::header::generated() {
        let path = source("include").join(path);
        if env::var_os("UPDATE_HEADERS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(fs::read_to_string(&path).unwrap() == text, "{path:?} is stale; set UPDATE_HEADERS=1 to rewrite it");
    }
}

#[test]
fn declare_exactly_what_is_exported() {
    let (symbols, _) = succeed(Command::new("nm").args(["-D", "--defined-only"]).arg(PREFIX.join("lib/librocblas.so")));
    let exported: BTreeSet<_> = symbols.lines().filter_map(|line| line.split(' ').next_back()).collect();

    let mut preprocessor = cc();
    preprocessor.args(["-E", "-P"]).args(LIBRARIES.map(|name| PREFIX.join(format!("include/{name}/{name}.h"))));
    let (text, _) = succeed(&mut preprocessor);
    let before_parentheses = text.lines().filter_map(|line| line.split_once('(')?.0.split(' ').next_back());
    let declared: BTreeSet<_> = before_parentheses.filter(|name| name.starts_with("roc")).collect();

    assert!(declared.contains("rocsolver_zpotrs_strided_batched_64"));
    assert_eq!(exported.symmetric_difference(&declared).collect::<Vec<_>>(), Vec::<&&str>::new());
}

#[test]
fn each_stands_alone_in_c_and_cpp_under_both_paths() {
    for name in LIBRARIES {
        let path = PREFIX.join(format!("only-{name}.h"));
        fs::write(&path, format!("#include <{name}/{name}.h>\n#include <{name}.h>\n")).unwrap();
        for (mut compiler, language) in [(cc(), ["-xc", "-std=c99"]), (cxx(), ["-xc++", "-std=c++11"])] {
            compiler.current_dir(&*PREFIX).args(INCLUDES);
            succeed(compiler.args(language).args(STRICT).arg("-fsyntax-only").arg(&path));
        }
    }
}
