"""The outside libraries that the site pins, fetched from their npm and PyPI packages.

For the long tests, `tests/run.py` runs `python -m tests.site.outside`, so that they reach nothing outside.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from linreg_pure.site.build import HOME, LIBRARIES, download_wheels

FOLDER = Path(sys.prefix, "outside")
STAMP, PINS = FOLDER / "pins.txt", json.dumps(LIBRARIES) + (HOME / "wheels.txt").read_text(encoding="utf-8")


def is_fetched():
    return STAMP.exists() and STAMP.read_text(encoding="utf-8") == PINS


def fetch():
    shutil.rmtree(FOLDER, ignore_errors=True)
    download_wheels(FOLDER / "wheels")
    packages = [library["url"].split("/")[-2] for library in LIBRARIES.values()]
    options = ["--prefix", FOLDER, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel", "error"]
    subprocess.run([shutil.which("npm"), "install", *options, *packages], check=True)
    STAMP.write_text(PINS, encoding="utf-8")


def file_at(url):
    """The file of an npm package that the public address stands for, if it is one of theirs."""
    for name, library in LIBRARIES.items():
        if url.startswith(library["url"]):
            return FOLDER / "node_modules" / name / url.removeprefix(library["url"])


if __name__ == "__main__" and shutil.which("npm") and not is_fetched():
    fetch()
