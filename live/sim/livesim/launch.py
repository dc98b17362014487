"""Starts the simulator with the options that `reprise sim` passes as JSON."""

from __future__ import annotations

import gc
import json
import sys

from .console import Console
from .formats.errors import SetError
from .host import Host
from .process import log


def main() -> int:
    options = json.loads(sys.argv[1])
    sys.stdout = sys.stderr  # what scripts print must not mix with the answers to commands
    sys.dont_write_bytecode = True  # leave other people's script folders as they are
    try:
        host = Host(options["scripts"], options["quirks"] or (), options["record"])
        console = Console(host)
        host.start(options["set"], options["recovery"])
    except (SetError, OSError) as error:
        log(f"error: {error}")
        return 1
    # Live's objects are not Python's, so collecting them must not be charged to a script's callback.
    gc.freeze()
    console.run()
    return 0
