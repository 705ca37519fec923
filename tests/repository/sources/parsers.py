"""A parser that misbehaves as each file's name says."""

import os
import re
import time

from repository.readers.formats import read_file


def misbehaving(path, text_column):
    match path.stem:
        case "hangs":
            re.fullmatch("(a+)+", "a" * 99 + "b")  # never lets another thread run
        case "crashes":
            os._exit(9)
        case "raises":
            raise KeyError("xref")
        case "prints":
            os.write(1, b"noise")
        case "grows":
            held = []
            for _ in range(40):
                held.append(b"x" * 10_000_000)
                time.sleep(0.02)
    return read_file(path, text_column)
