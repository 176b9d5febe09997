// What the two extension modules share: arrays and streams in, and exceptions out.
#pragma once

#include <Python.h>

#include "python/native/stream.h"

// Converters for PyArg_ParseTuple's "O&".

// To an sb_array, from (capsule, axes). The capsule is DLPack's, and stays the caller's. `axes`
// says which of its axes are the item, face, row, column and channel, with -1 for any that it
// lacks.
int sb_parse_array(PyObject *object, void *array);

// To an sb_cuda_stream, from an integer.
int sb_parse_stream(PyObject *object, void *stream);

// Sets the exception that suits the error, and returns NULL.
PyObject *sb_raise(const sb_error *error);
