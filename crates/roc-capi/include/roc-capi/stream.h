/* roc-capi: the stream type, declared as the program's own runtime declares it. */
#ifndef ROC_CAPI_STREAM_H
#define ROC_CAPI_STREAM_H

#if defined(__NVCC__) || defined(__HIP_PLATFORM_NVIDIA__)
typedef struct CUstream_st* hipStream_t; /* cudaStream_t */
#else
typedef struct ihipStream_t* hipStream_t;
#endif

#endif
