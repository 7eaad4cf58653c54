//! hipRTC and NVRTC.

use std::ffi::{c_char, c_int};

use super::hip::{hiprtcProgram as Program, hiprtcResult as Status};
use super::table::table;

type Strings = *mut *const c_char;

table! {
    /// A run-time compiler.
    Functions {
        version: hiprtcVersion / nvrtcVersion fn(*mut c_int, *mut c_int) -> Status;
        error_name: hiprtcGetErrorString / nvrtcGetErrorString fn(Status) -> *const c_char;
        create: hiprtcCreateProgram / nvrtcCreateProgram
            fn(*mut Program, *const c_char, *const c_char, c_int, Strings, Strings) -> Status;
        compile: hiprtcCompileProgram / nvrtcCompileProgram fn(Program, c_int, Strings) -> Status;
        destroy: hiprtcDestroyProgram / nvrtcDestroyProgram fn(*mut Program) -> Status;
        log_size: hiprtcGetProgramLogSize / nvrtcGetProgramLogSize fn(Program, *mut usize) -> Status;
        log: hiprtcGetProgramLog / nvrtcGetProgramLog fn(Program, *mut c_char) -> Status;
        code_size: hiprtcGetCodeSize / nvrtcGetCUBINSize fn(Program, *mut usize) -> Status;
        code: hiprtcGetCode / nvrtcGetCUBIN fn(Program, *mut c_char) -> Status;
    }
}

table! {
    /// The architectures that NVRTC knows.
    NvidiaArchitectures {
        count: _ / nvrtcGetNumSupportedArchs fn(*mut c_int) -> Status;
        numbers: _ / nvrtcGetSupportedArchs fn(*mut c_int) -> Status;
    }
}

table! {
    /// The architectures known to the code object manager, which compiles for hipRTC.
    AmdArchitectures {
        count: [amd_comgr_get_isa_count] / _ fn(*mut usize) -> Status;
        name: [amd_comgr_get_isa_name] / _ fn(usize, *mut *const c_char) -> Status;
    }
}
