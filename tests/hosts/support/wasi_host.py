"""Runs the WASI command under Wasmtime. Reads runs as JSON from standard input, and prints their results.

A run is {"args", "input", "folder", "name", "writable"}: the one preopened folder, and what the guest calls it.
"""

import json
import sys
import tempfile
from pathlib import Path

from wasmtime import Config, Engine, ExitTrap, Store, WasiConfig, component

settings = Config()
# Compiling the component takes longer than all the runs of a test.
settings.cache = True
engine = Engine(settings)
command = component.Component.from_file(engine, sys.argv[1])
linker = component.Linker(engine)
linker.add_wasip2()


def run(request, scratch):
    stdin, stdout, stderr = (Path(scratch, name) for name in ("in", "out", "err"))
    stdin.write_bytes(bytes(request.get("input", [])))
    config = WasiConfig()
    config.argv = ["groundcheck", *request["args"]]
    config.stdin_file, config.stdout_file, config.stderr_file = str(stdin), str(stdout), str(stderr)
    config.preopen_dir(request["folder"], request.get("name", "."), request.get("writable", False))
    store = Store(engine)
    store.set_wasi(config)
    instance = linker.instantiate(store, command)
    entry = instance.get_export_index(store, "run", instance.get_export_index(store, "wasi:cli/run@0.2.0"))
    try:
        instance.get_func(store, entry)(store)
        status = 0
    except ExitTrap as ended:
        status = ended.code
    return {"status": status, "stdout": stdout.read_text("utf-8"), "stderr": stderr.read_text("utf-8")}


with tempfile.TemporaryDirectory() as scratch:
    json.dump([run(request, scratch) for request in json.load(sys.stdin)], sys.stdout)
