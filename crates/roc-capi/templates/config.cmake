# roc-capi: what find_package(@NAME@) reads.
if(NOT TARGET roc::@NAME@)
  get_filename_component(_roc_capi_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(roc::@NAME@ SHARED IMPORTED)
  set_target_properties(roc::@NAME@ PROPERTIES
    IMPORTED_LOCATION "${_roc_capi_prefix}/lib/lib@NAME@.so"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${_roc_capi_prefix}/include;${_roc_capi_prefix}/include/@NAME@")
endif()
