"""Writes small captures for tests, in the two formats that `skybridge gaps` reads."""

import json
import sqlite3

US = 1000
PROCESS = (1 << 48) + (500 << 24)
THREAD = PROCESS + 501
H200 = {
    "name": "NVIDIA H200",
    "smCount": 132,
    "maxBlocksPerSm": 32,
    "maxWarpsPerSm": 64,
    "maxRegistersPerSm": 65536,
    "maxShmemPerSm": 233472,
    "maxShmemPerBlockOptin": 232448,
}


class Export:
    """An Nsight Systems export with only the tables and columns used. Times are microseconds."""

    def __init__(self, path):
        self.path = path
        self.tables = {"StringIds": [{"id": 0, "value": ""}]}
        self.strings = {}
        self.correlation = 0

    def add(self, table, span=None, **row):
        times = {"start": round(span[0] * US), "end": round(span[1] * US)} if span else {}
        self.tables.setdefault(table, []).append(times | row)

    def string(self, text):
        if text not in self.strings:
            self.strings[text] = len(self.strings) + 1
            self.add("StringIds", id=self.strings[text], value=text)
        return self.strings[text]

    def call(self, name, span, thread=THREAD, **row):
        """Returns the correlation id, for the work that the call enqueued."""
        self.correlation += 1
        table = "VULKAN_API" if name.startswith("vk") else "CUPTI_ACTIVITY_KIND_RUNTIME"
        row |= {"globalTid": thread, "correlationId": self.correlation, "nameId": self.string(name)}
        self.add(table, span, **row)
        return self.correlation

    def cuda(self, kind, span, call=0, **row):
        defaults = {"globalPid": PROCESS, "deviceId": 0, "streamId": 7, "correlationId": call}
        self.add(f"CUPTI_ACTIVITY_KIND_{kind}", span, **defaults | row)

    def kernel(self, name, span, call=0, **row):
        self.cuda("KERNEL", span, call, shortName=self.string(name), **row)

    def workload(self, span, call=0, label=None, **row):
        row |= {"nameId": self.string("vkQueueSubmit"), "textId": label and self.string(label)}
        self.add("VULKAN_WORKLOAD", span, globalTid=PROCESS, correlationId=call, **row)

    def range(self, name, span):
        self.add("NVTX_EVENTS", span, eventType=59, globalTid=THREAD, text=name)

    def write(self):
        self.path.unlink(missing_ok=True)
        database = sqlite3.connect(self.path)
        for table, rows in self.tables.items():
            columns = sorted({column for row in rows for column in row})
            database.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
            database.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})",
                ([row.get(column) for column in columns] for row in rows),
            )
        database.commit()
        database.close()
        return self.path


def event(category, name, begin_us, end_us):
    times = {"ts": round(begin_us, 3), "dur": round(end_us - begin_us, 3)}
    return {"ph": "X", "cat": category, "pid": 1, "tid": 9, "name": name} | times


def interop_frames(count):
    """Frames of 600 us with the queue full: two passes, and a hand-off after each."""
    events = []
    for frame in range(count):
        host, gpu = 600 * frame, 600 * frame + 1000.125
        events += [
            event("range", "frame", host, host + 590),
            event("range", "cubemap", host + 1, host + 10),
            event("call", "cuLaunchKernel", host + 2, host + 9),
            event("range", "skybox", host + 11, host + 20),
            event("call", "vkQueueSubmit2", host + 21, host + 40),
            event("call", "vkWaitSemaphores", host + 41, host + 589),
            event("cuda", "cubemap", gpu, gpu + 80),
            event("vulkan", "skybox", gpu + 240, gpu + 400),
        ]
    return events


def write_trace(path, events):
    path.write_text(json.dumps({"traceEvents": events}))
    return path
