"""Run a command, and print its wall time in seconds and its peak memory in MB. Needs Linux or macOS.

It is a process of its own because a child's peak memory starts from its parent's.
"""

import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
    sys.exit(code)
