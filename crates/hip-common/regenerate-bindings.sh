#!/usr/bin/env bash
# Rewrites src/driver/hip.rs from the headers of ROCm 6 or later. Needs `cargo install bindgen-cli` and libclang.
# Usage: regenerate-bindings.sh /opt/rocm/include
set -euo pipefail
include=${1:?the folder that holds hip/hip_runtime_api.h}

runtime='Init|RuntimeGetVersion|GetErrorName|GetDeviceCount|[GS]etDevice|GetDevicePropertiesR0600'
runtime+='|DeviceGet(Name|Attribute)|DeviceSynchronize|Malloc|Free|Memcpy(HtoD|DtoH|DtoD|2D)Async|MemsetD8Async'
runtime+='|Stream(CreateWithFlags|Destroy|Synchronize|WaitEvent|IsCapturing)|ThreadExchangeStreamCaptureMode'
runtime+='|Event(CreateWithFlags|Destroy|Record|Synchronize|ElapsedTime)|Module(LoadData|Unload|GetFunction|LaunchKernel)'
compiler='Version|GetErrorString|(Create|Compile|Destroy)Program|Get(ProgramLog|Code)(Size)?'

bindgen "$include/hip/hip_runtime_api.h" --output "$(dirname "$0")/src/driver/hip.rs" \
    --allowlist-function "hip($runtime)|hiprtc($compiler)" --allowlist-var hipStreamNonBlocking \
    --no-doc-comments --no-layout-tests --no-prepend-enum-name --no-derive-debug --merge-extern-blocks --use-core \
    --allowlist-type hipDeviceArch_t --opaque-type hipDeviceArch_t --rust-edition 2024 --rust-target 1.85 \
    -- -D__HIP_PLATFORM_AMD__ -I "$include" -include stddef.h -include hip/hiprtc.h
