"""Ctrl-C that does not wait for compiled code.

Python raises `KeyboardInterrupt` only between its own instructions, and one call of a kernel can
take a minute. The signal's number reaches a socket at once, though, where a thread watches for it.
"""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from engine.cli.terminal import INTERRUPTED, clear_bar

GRACE_SECONDS = 0.7


@contextmanager
def prompt_interrupt() -> Iterator[None]:
    """After Ctrl-C within the block, give the process a moment to tidy up, and then end it."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    pressed, report = threading.Event(), sys.unraisablehook

    def watch() -> None:
        with receiver:
            while number := receiver.recv(1):
                if number[0] == signal.SIGINT:
                    pressed.set()
                    time.sleep(GRACE_SECONDS)
                    clear_bar()
                    os._exit(INTERRUPTED)

    def report_others(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is not KeyboardInterrupt:  # as raised inside the compiler's callbacks
            report(lost)

    threading.Thread(target=watch, daemon=True).start()
    previous = signal.set_wakeup_fd(sender.fileno())
    sys.unraisablehook = report_others
    try:
        yield
    except Exception:
        if pressed.is_set():  # an interrupted import or compilation fails in a way of its own
            raise KeyboardInterrupt from None
        raise
    finally:
        sys.unraisablehook = report
        signal.set_wakeup_fd(previous)
        sender.close()
