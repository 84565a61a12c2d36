"""The command line: the only code in the engine that prints.

Each verb is a module of this package with `add_arguments(parser)` and `run(arguments) -> int`.
"""

import argparse
import io
import sys
from importlib import import_module
from typing import NoReturn

from engine.cli.interrupt import prompt_interrupt
from engine.cli.terminal import (
    BAD_INPUT,
    CLOSED_PIPE,
    INTERRUPTED,
    complain,
    drop_unwritable_output,
)
from engine.errors import InputError
from engine.process import configure_process

VERBS = {
    "fit": "fit a least squares model to a table",
    "factorize": "find the non-negative parts of a matrix or of pictures",
    "evaluate": "measure a digit classifier's accuracy and confusion matrix",
    "read": "read the digits in pictures",
    "download": "fetch the Hoda or MNIST digits",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'.")


def main(arguments: list[str]) -> int:
    """Run one verb, and print its report.

    Parameters
    ----------
    arguments
        The command line without the program's name, so the verb comes first.

    Returns
    -------
    The exit status: 0, 2 for bad input or output that cannot be written, 130 if interrupted, or
    141 if the output's reader has gone.
    """
    try:
        with prompt_interrupt():
            try:
                return _run(arguments)
            finally:
                print(end="", flush=True)  # so that a failure to write is met here
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    except InputError as error:
        complain(error)
    except MemoryError:
        complain("There is not enough memory for this; use less data or close other programs.")
    except OSError as error:
        complain(f"Cannot use {error.filename or 'the output'}: {error.strerror or error}.")
    except UnicodeEncodeError as error:
        complain(f"The name {error.object!a} is not {error.encoding.upper()} text; rename it.")
    finally:
        drop_unwritable_output()
    return BAD_INPUT


def _run(arguments: list[str]) -> int:
    configure_process(tables=arguments[:1] in (["fit"], ["factorize"]))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has Persian digits
    parser = _Parser(
        prog="lsqlab",
        description="Least Squares Lab. With no verb, lsqlab opens the dashboard "
        "and passes on Streamlit's flags.",
    )
    verbs = parser.add_subparsers(dest="verb", required=True)
    for verb, summary in VERBS.items():
        verb_parser = verbs.add_parser(verb, help=summary, description=summary)
        if arguments[:1] == [verb]:  # a verb does not wait for the others' imports
            module = import_module(f"engine.cli.{verb}")
            module.add_arguments(verb_parser)
            verb_parser.add_argument("--json", action="store_true", help="print JSON")
            verb_parser.set_defaults(run=module.run)
    parsed = parser.parse_args(arguments)
    return int(parsed.run(parsed))
