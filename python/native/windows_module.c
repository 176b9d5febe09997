// skybridge._windows: each window is a capsule that holds its render thread.
#include "python/native/binding.h"

#include "base/clock.h"
#include "python/native/render_thread.h"

static const char window_name[] = "skybridge.window";

// How long a wait goes without looking for Ctrl-C.
static const int64_t patience_ns = 50 * SB_MILLISECOND;

// Runs one statement without the GIL.
#define UNLOCKED(statement)                          \
    do {                                             \
        PyThreadState *python = PyEval_SaveThread(); \
        statement;                                   \
        PyEval_RestoreThread(python);                \
    } while (0)

// A forked process inherits the capsules, and the drivers' state, but none of their threads.
static pid_t owner;

static bool check_process(void)
{
    if (owner && owner != getpid())
        PyErr_SetString(PyExc_RuntimeError, "a process that was forked after a window had been "
                                            "opened cannot use windows; start it with 'spawn'");
    return !PyErr_Occurred();
}

// In such a process, NVIDIA's exit handlers would crash, and hang the parent's windows. This is
// registered after them, so it runs first, once Python has finished.
static void leave_if_forked(int status, void *unused)
{
    (void)unused;
    if (owner != getpid()) {
        fflush(NULL);
        _exit(status);
    }
}

static int parse_window(PyObject *capsule, void *thread)
{
    *(sb_render_thread **)thread = PyCapsule_GetPointer(capsule, window_name);
    return check_process();
}

static void destroy_window(PyObject *capsule)
{
    if (owner == getpid())
        sb_render_thread_destroy(PyCapsule_GetPointer(capsule, window_name));
}

static PyObject *open_window(PyObject *module, PyObject *arguments)
{
    (void)module;
    sb_screen_desc desc;
    int headless;
    if (!check_process() || !PyArg_ParseTuple(arguments, "s(II)p", &desc.title, &desc.size.width,
                                              &desc.size.height, &headless))
        return NULL;
    desc.headless = headless;
    owner = getpid();
    sb_error error;
    sb_render_thread *thread;
    UNLOCKED(thread = sb_render_thread_create(&desc, &error));
    on_exit(leave_if_forked, NULL);
    PyObject *capsule =
        thread ? PyCapsule_New(thread, window_name, destroy_window) : sb_raise(&error);
    if (!capsule)
        sb_render_thread_destroy(thread);
    return capsule;
}

static PyObject *is_open(PyObject *module, PyObject *capsule)
{
    (void)module;
    sb_render_thread *thread;
    if (owner != getpid())
        return Py_NewRef(Py_False);
    return parse_window(capsule, &thread) ? PyBool_FromLong(sb_render_thread_is_open(thread))
                                          : NULL;
}

static PyObject *show(PyObject *module, PyObject *arguments)
{
    (void)module;
    sb_render_thread *thread;
    sb_array picture;
    sb_cuda_stream stream;
    int is_sky;
    if (!PyArg_ParseTuple(arguments, "O&O&O&p", parse_window, &thread, sb_parse_array, &picture,
                          sb_parse_stream, &stream, &is_sky))
        return NULL;
    sb_error error;
    bool ok;
    UNLOCKED(ok = sb_render_thread_show(thread, &picture, stream, is_sky, &error));
    return ok ? Py_NewRef(Py_None) : sb_raise(&error);
}

static PyObject *screenshot(PyObject *module, PyObject *capsule)
{
    (void)module;
    sb_render_thread *thread;
    if (!parse_window(capsule, &thread))
        return NULL;
    uint64_t ticket;
    UNLOCKED(ticket = sb_render_thread_request(thread));
    sb_image shot = {0};
    while (!shot.pixels) {
        sb_error error;
        bool ok;
        if (PyErr_CheckSignals())
            return NULL;
        UNLOCKED(ok = sb_render_thread_collect(thread, ticket, patience_ns, &shot, &error));
        if (!ok)
            return sb_raise(&error);
    }
    PyObject *pixels = PyBytes_FromStringAndSize(shot.pixels, (Py_ssize_t)sb_image_bytes(&shot));
    free(shot.pixels);
    return Py_BuildValue("IIN", shot.width, shot.height, pixels);
}

static PyObject *close_window(PyObject *module, PyObject *capsule)
{
    (void)module;
    sb_render_thread *thread = PyCapsule_GetPointer(capsule, window_name);
    for (bool closed = owner != getpid(); !closed;) {
        if (!thread)
            return NULL;
        UNLOCKED(closed = sb_render_thread_close(thread, patience_ns));
        if (PyErr_CheckSignals())
            return NULL;
    }
    return Py_NewRef(Py_None);
}

PyMODINIT_FUNC PyInit__windows(void); // NOLINT(bugprone-reserved-identifier)
PyMODINIT_FUNC PyInit__windows(void)
{
    static PyMethodDef functions[] = {
        {"open", open_window, METH_VARARGS}, {"is_open", is_open, METH_O},
        {"show", show, METH_VARARGS},        {"screenshot", screenshot, METH_O},
        {"close", close_window, METH_O},     {0},
    };
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "skybridge._windows", NULL, -1,
                                     functions};
    return PyModule_Create(&definition);
}
