// skybridge._arrays: cubes, panoramas and views. It needs neither Vulkan nor GLFW.
#include "python/native/binding.h"

#include "passes/sampling.h"
#include "python/native/job.h"

static const char mark_name[] = "skybridge.mark";

static sb_array_kernel choose_kernel(const sb_sampling_desc *desc)
{
    if (desc->surface != SB_SURFACE_CUBE)
        return desc->surface == SB_SURFACE_VIEW ? SB_KERNEL_VIEW : SB_KERNEL_UNWRAP;
    const sb_rotation tilt = {0, desc->rotation.pitch_degrees, desc->rotation.roll_degrees};
    return sb_rotation_is_none(tilt) ? SB_KERNEL_UPRIGHT : SB_KERNEL_TILTED;
}

static PyObject *project(PyObject *module, PyObject *arguments)
{
    (void)module;
    sb_array_job job = {0};
    sb_cuda_stream stream;
    sb_sampling_desc desc = {0};
    int surface;
    if (!PyArg_ParseTuple(arguments, "O&O&O&i(ddd)(dd)d", sb_parse_array, &job.source,
                          sb_parse_array, &job.result, sb_parse_stream, &stream, &surface,
                          &desc.rotation.yaw_degrees, &desc.rotation.pitch_degrees,
                          &desc.rotation.roll_degrees, &desc.look.yaw_degrees,
                          &desc.look.pitch_degrees, &desc.fov_degrees))
        return NULL;
    desc.surface = (sb_surface)surface;
    desc.result = (sb_image){(uint32_t)job.result.width, (uint32_t)job.result.height};
    job.kernel = choose_kernel(&desc);
    job.sampling.panorama_width = job.source.width;
    job.sampling.panorama_height = job.source.height;
    sb_sampling_aim(&job.sampling, &desc);

    sb_error error;
    PyThreadState *python = PyEval_SaveThread();
    const bool ok = sb_array_job_run(&job, stream, &error);
    PyEval_RestoreThread(python);
    return ok ? Py_NewRef(Py_None) : sb_raise(&error);
}

static void destroy_mark(PyObject *capsule)
{
    sb_mark *mark = PyCapsule_GetPointer(capsule, mark_name);
    sb_mark_destroy(mark, NULL);
    free(mark);
}

static PyObject *set_mark(PyObject *module, PyObject *arguments)
{
    (void)module;
    sb_array_stream stream;
    if (!PyArg_ParseTuple(arguments, "iO&", &stream.device, sb_parse_stream, &stream.handle))
        return NULL;
    sb_error error;
    sb_mark *mark = sb_allocate(1, sizeof *mark, &error);
    if (!mark)
        return sb_raise(&error);
    PyObject *capsule = sb_mark_set(mark, stream, &error)
                            ? PyCapsule_New(mark, mark_name, destroy_mark)
                            : sb_raise(&error);
    if (!capsule) {
        sb_mark_destroy(mark, NULL);
        free(mark);
    }
    return capsule;
}

static PyObject *has_passed(PyObject *module, PyObject *capsule)
{
    (void)module;
    const sb_mark *mark = PyCapsule_GetPointer(capsule, mark_name);
    bool passed;
    sb_error error;
    if (!mark)
        return NULL;
    return sb_mark_poll(mark, &passed, &error) ? PyBool_FromLong(passed) : sb_raise(&error);
}

PyMODINIT_FUNC PyInit__arrays(void); // NOLINT(bugprone-reserved-identifier)
PyMODINIT_FUNC PyInit__arrays(void)
{
    static PyMethodDef functions[] = {
        {"project", project, METH_VARARGS},
        {"set_mark", set_mark, METH_VARARGS},
        {"has_passed", has_passed, METH_O},
        {0},
    };
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "skybridge._arrays", NULL, -1,
                                     functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddIntConstant(module, "CUBE", SB_SURFACE_CUBE) ||
                   PyModule_AddIntConstant(module, "PANORAMA", SB_SURFACE_PANORAMA) ||
                   PyModule_AddIntConstant(module, "VIEW", SB_SURFACE_VIEW)))
        Py_CLEAR(module);
    return module;
}
