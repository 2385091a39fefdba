"""Runs a command and prints its cost to the file descriptor given first.

A child's peak memory starts from its parent's, so the parent has to be this small.
"""

import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
megabytes = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
os.write(int(sys.argv[1]), f"{time.perf_counter() - started} {usage.ru_utime + usage.ru_stime} {megabytes}".encode())
sys.exit(os.waitstatus_to_exitcode(status))
