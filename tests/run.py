"""Run the tests in a virtual environment of their own: `python tests/run.py [pytest arguments]`."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*arguments):
    """Bytecode is always kept, or each of the tests' hundreds of processes would compile the project anew."""
    return subprocess.call(
        [PYTHON, "-m", *arguments], cwd=ROOT, env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    )


def main():
    stamp, wanted = ENVIRONMENT / "installed.cfg", (ROOT / "setup.cfg").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Installing the test tools into {ENVIRONMENT}", flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        if failed := run("pip", "install", "--quiet", "--editable", ".[dev]"):
            return failed
        stamp.write_bytes(wanted)
    if os.environ.get("LINREG_WHOLE") and (failed := run("tests.site.outside")):
        return failed
    return run("pytest", "-q", "-n", "auto", "--dist", "worksteal", *sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
