//! The C ABI of rocBLAS, rocSOLVER and rocSPARSE over this workspace's routines.
