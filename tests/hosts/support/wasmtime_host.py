"""Runs the component under Wasmtime. Reads calls as JSON from standard input, and prints their results.

A call is {"call", "args", "fuel", "memory"}, with names and values as jco has them, and a workspace as
{"workspace": {path: file}}. Calls with the same limits share an instance.
"""

import json
import re
import sys

from wasmtime import Config, Engine, Store, WasmtimeError, component

config = Config()
config.consume_fuel = True
# Compiling the component takes longer than all the calls of a test.
config.cache = True
engine = Engine(config)
checks = component.Component.from_file(engine, sys.argv[1])
instances = {}


def camel(name):
    return re.sub("-(.)", lambda match: match[1].upper(), name)


def kebab(name):
    return re.sub("[A-Z]", lambda match: "-" + match[0].lower(), name)


class Instance:
    def __init__(self, memory):
        self.store = Store(engine)
        self.store.set_limits(memory_size=memory)
        self.store.set_fuel(1 << 30)
        # The linker is empty, so this fails if the component imports anything.
        self.instance = component.Linker(engine).instantiate(self.store, checks)
        self.interface = self.instance.get_export_index(self.store, "groundcheck:core/checks@0.1.0")

    def call(self, name, *args):
        function = self.instance.get_func(self.store, self.instance.get_export_index(self.store, name, self.interface))
        params = function.type(self.store).params
        return function(self.store, *(self.typed(arg, kind) for arg, (_, kind) in zip(args, params)))

    def typed(self, value, kind):
        if value is None or isinstance(value, component.ResourceAny):
            return value
        if isinstance(kind, component.OptionType):
            inner = self.typed(value, kind.payload)
            return component.Variant("some", inner) if kind._tagged() else inner
        if isinstance(kind, component.RecordType):
            record = component.Record()
            for name, field in kind.fields:
                setattr(record, name, self.typed(value.get(camel(name)), field))
            return record
        if isinstance(kind, component.VariantType):
            inner = self.typed(value.get("val"), dict(kind.cases)[value["tag"]])
            return component.Variant(value["tag"], inner) if kind._tagged() else inner
        if isinstance(kind, component.ListType):
            is_bytes = isinstance(kind.element, component.U8)
            return bytes(value) if is_bytes else [self.typed(item, kind.element) for item in value]
        if isinstance(kind, component.BorrowType):
            workspace = self.call("[constructor]workspace", False)
            for path, file in value["workspace"].items():
                self.call("[method]workspace.set", workspace, path, file)
            return workspace
        return value


def plain(value):
    if isinstance(value, component.Record):
        return {camel(key): plain(field) for key, field in vars(value).items()}
    if isinstance(value, component.Variant):
        return value.payload
    return [plain(item) for item in value] if isinstance(value, (list, tuple)) else value


def answer(request):
    memory = request.get("memory", 256 << 20)
    if memory not in instances:
        instances[memory] = Instance(memory)
    instances[memory].store.set_fuel(request.get("fuel", 1 << 40))
    try:
        return plain(instances[memory].call(kebab(request["call"]), *request["args"]))
    except WasmtimeError as error:
        del instances[memory]
        return {"trap": str(error)}


json.dump([answer(request) for request in json.load(sys.stdin)], sys.stdout)
