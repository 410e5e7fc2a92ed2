"""Prints each track's count of zones as it appears in a growing capture, over one connection."""

import sqlite3
import sys
import time

COUNTS: str = "SELECT t.name, count(*) FROM zones JOIN tracks t ON t.id = track_id GROUP BY t.id"


def follow(library: str, path: str) -> None:
    capture = sqlite3.connect(f"file:{path}?mode=ro", uri=True)
    capture.enable_load_extension(True)
    capture.load_extension(library)
    seen: set[str] = set()
    while True:
        for name, count in capture.execute(COUNTS):
            if name not in seen:
                seen.add(name)
                print(name, count, flush=True)
        time.sleep(0.01)


if __name__ == "__main__":
    follow(sys.argv[1], sys.argv[2])
