"""Checks a state machine inside a sandbox that has no files, no clock and no network.

    pip install wasmtime
    python examples/python/check_model.py pkg/dist/groundcheck.component.wasm MODEL [FUEL]
"""

import sys
from pathlib import Path

from wasmtime import Config, Engine, Store, WasmtimeError, component

EXIT_CODES: dict[str, int] = {"pass": 0, "fail": 1, "invalid": 2, "inconclusive": 3}


def check(wasm: str, model: str, fuel: int) -> int:
    config = Config()
    config.consume_fuel = True
    engine = Engine(config)
    store = Store(engine)
    store.set_fuel(fuel)
    store.set_limits(memory_size=64 << 20)

    instance = component.Linker(engine).instantiate(store, component.Component.from_file(engine, wasm))
    checks = instance.get_export_index(store, "groundcheck:core/checks@0.1.0")
    check_model = instance.get_func(store, instance.get_export_index(store, "check-model", checks))
    try:
        report = check_model(store, Path(model).read_bytes(), None)
    except WasmtimeError:
        print("inconclusive: the sandbox ran out of fuel or memory")
        return EXIT_CODES["inconclusive"]
    print(report.verdict)
    for finding in report.findings:
        if finding.severity == "error":
            print(f"line {finding.location.line}: {finding.message}")
    return EXIT_CODES[report.verdict]


if __name__ == "__main__":
    sys.exit(check(sys.argv[1], sys.argv[2], int(sys.argv[3]) if len(sys.argv) > 3 else 10_000_000_000))
