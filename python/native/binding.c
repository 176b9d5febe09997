#include "python/native/binding.h"

#include <dlpack/dlpack.h>

enum {
    ITEM,
    FACE,
    ROW,
    COLUMN,
    CHANNEL,
    AXIS_COUNT
};

static bool find_device(const DLTensor *tensor, int *device, sb_error *error)
{
    const DLDeviceType type = tensor->device.device_type;
    const bool on_host = type == kDLCPU || type == kDLCUDAHost;
    *device = on_host ? SB_ON_HOST : tensor->device.device_id;
    return on_host || type == kDLCUDA || type == kDLCUDAManaged ||
           sb_fail(error, SB_ERROR_USAGE,
                   "got an array on DLPack's device type %d; it must be on the CPU or on CUDA",
                   (int)type);
}

static int64_t stride_of(const DLTensor *tensor, int axis)
{
    if (tensor->strides)
        return tensor->strides[axis];
    int64_t stride = 1;
    while (++axis < tensor->ndim)
        stride *= tensor->shape[axis];
    return stride;
}

// The package has checked the shape and the type of the elements.
static bool describe(const DLTensor *tensor, const int axes[AXIS_COUNT], sb_array *array,
                     sb_error *error)
{
    const int element_bytes = tensor->dtype.bits / 8;
    int sizes[AXIS_COUNT];
    int64_t strides[AXIS_COUNT];
    for (int i = 0; i < AXIS_COUNT; i++) {
        const int64_t size = axes[i] < 0 ? 1 : tensor->shape[axes[i]];
        strides[i] = size > 1 ? stride_of(tensor, axes[i]) * element_bytes : 0;
        if (size > INT_MAX || ((i == ROW || i == COLUMN) && llabs(strides[i]) > INT32_MAX))
            return sb_fail(error, SB_ERROR_LIMIT,
                           "axis %d has %lld entries, %lld bytes apart; each must be under 2^31",
                           axes[i], (long long)size, (long long)strides[i]);
        sizes[i] = (int)size;
    }
    *array = (sb_array){
        .data = (char *)tensor->data + tensor->byte_offset,
        .element = element_bytes == 1   ? SB_ELEMENT_BYTE
                   : element_bytes == 2 ? SB_ELEMENT_HALF
                                        : SB_ELEMENT_FLOAT,
        .count = sizes[ITEM],
        .height = sizes[ROW],
        .width = sizes[COLUMN],
        .channels = sizes[CHANNEL],
        .item_bytes = strides[ITEM],
        .face_bytes = strides[FACE],
        .channel_bytes = strides[CHANNEL],
        .row_bytes = (int32_t)strides[ROW],
        .column_bytes = (int32_t)strides[COLUMN],
    };
    if ((uintptr_t)array->data % (uintptr_t)element_bytes)
        return sb_fail(error, SB_ERROR_USAGE, "the array's elements are not aligned; pass a copy");
    if (array->count && !tensor->data)
        return sb_fail(error, SB_ERROR_USAGE, "the array has no memory");
    return find_device(tensor, &array->device, error);
}

int sb_parse_array(PyObject *object, void *array)
{
    PyObject *capsule;
    int axes[AXIS_COUNT];
    if (!PyArg_ParseTuple(object, "O(iiiii)", &capsule, &axes[ITEM], &axes[FACE], &axes[ROW],
                          &axes[COLUMN], &axes[CHANNEL]))
        return 0;
    const DLManagedTensor *managed = PyCapsule_GetPointer(capsule, "dltensor");
    sb_error error;
    if (managed && !describe(&managed->dl_tensor, axes, array, &error))
        sb_raise(&error);
    return !PyErr_Occurred();
}

int sb_parse_stream(PyObject *object, void *stream)
{
    *(sb_cuda_stream *)stream = PyLong_AsVoidPtr(object);
    return !PyErr_Occurred();
}

PyObject *sb_raise(const sb_error *error)
{
    const bool is_callers = error->status == SB_ERROR_USAGE || error->status == SB_ERROR_LIMIT;
    return PyErr_Format(is_callers                                ? PyExc_ValueError
                        : error->status == SB_ERROR_OUT_OF_MEMORY ? PyExc_MemoryError
                                                                  : PyExc_RuntimeError,
                        "%s", error->message);
}
