"""A parser that misbehaves as each file's name says."""

import os
import re
import time
from pathlib import Path

from repository.sources.file_items import read_task


def misbehaving(task):
    match Path(task.file.path).stem:
        case "hangs":
            re.fullmatch("(a+)+", "a" * 99 + "b")  # never lets another thread run
        case "crashes":
            os._exit(9)
        case "share crashes" if task.share.worker:
            os._exit(9)
        case "raises":
            raise KeyError("xref")
        case "prints":
            os.write(1, b"noise")
        case "grows":
            held = []
            for _ in range(60):
                held.append(b"x" * 10_000_000)
                time.sleep(0.02)
    return read_task(task)
