//! The run-time compilers. They number their statuses alike, and apart from the drivers'.

use std::ffi::{CStr, c_char};

use crate::compiler::{self, Program};
use crate::probe::count;
use crate::status::Failure;

const COMPILATION: i32 = 6;

unsafe fn text(text: *const c_char) -> String {
    // SAFETY: the caller passes a C string.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

unsafe fn texts(list: *const *const c_char, length: i32) -> Vec<String> {
    // SAFETY: the caller passes this many C strings.
    (0..length as usize).map(|index| unsafe { text(*list.add(index)) }).collect()
}

export! {
    call [Amd hiprtcVersion, Nvidia nvrtcVersion] (major: *mut i32, minor: *mut i32) |_| {
        (*major, *minor) = (13, compiler::fingerprint())
    };
    call [Nvidia nvrtcGetNumSupportedArchs] (count: *mut i32) |_| *count = 1;
    call [Nvidia nvrtcGetSupportedArchs] (numbers: *mut i32) |_| *numbers = 90;
    call [Amd amd_comgr_get_isa_count] (count: *mut usize) |_| *count = 1;
    call [Amd amd_comgr_get_isa_name] (_index: usize, name: *mut *const c_char) |_| {
        *name = c"amdgcn-amd-amdhsa--gfx942".as_ptr()
    };

    call [Amd hiprtcCreateProgram, Nvidia nvrtcCreateProgram] (
        program: *mut *mut Program, source: *const c_char, _name: *const c_char,
        headers: i32, contents: *const *const c_char, names: *const *const c_char,
    ) |_| {
        let headers = texts(names, headers).into_iter().zip(texts(contents, headers)).collect();
        *program = Box::into_raw(Box::new(Program::new(text(source), headers)));
        count(|counts| counts.live += 1)
    };
    certain [Amd hiprtcDestroyProgram, Nvidia nvrtcDestroyProgram] (program: *mut *mut Program) |_| {
        drop(Box::from_raw(program.replace(std::ptr::null_mut())));
        count(|counts| counts.live -= 1)
    };
    call [Amd hiprtcCompileProgram, Nvidia nvrtcCompileProgram]
    (program: &mut Program, length: i32, options: *const *const c_char) |_| {
        count(|counts| counts.compiles += 1);
        program.compile(&texts(options, length)).then_some(()).ok_or(Failure::with_code(COMPILATION))?
    };
    call [Amd hiprtcGetProgramLogSize, Nvidia nvrtcGetProgramLogSize] (program: &Program, bytes: *mut usize) |_| {
        *bytes = program.log.len() + 1
    };
    call [Amd hiprtcGetProgramLog, Nvidia nvrtcGetProgramLog] (program: &Program, log: *mut u8) |_| {
        log.copy_from(program.log.as_ptr(), program.log.len());
        log.add(program.log.len()).write(0)
    };
    call [Amd hiprtcGetCodeSize, Nvidia nvrtcGetCUBINSize] (program: &Program, bytes: *mut usize) |_| {
        *bytes = program.image.len()
    };
    call [Amd hiprtcGetCode, Nvidia nvrtcGetCUBIN] (program: &Program, image: *mut u8) |_| {
        image.copy_from(program.image.as_ptr(), program.image.len())
    };
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetErrorString(code: i32) -> *const c_char {
    match code {
        COMPILATION => c"COMPILATION",
        _ => crate::status::name(code),
    }
    .as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetErrorString(code: i32) -> *const c_char {
    hiprtcGetErrorString(code)
}
