import json
import os
import re
import shlex
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from linreg_pure.cli import main
from linreg_pure.fitting import METHODS
from tests.examples import NIST, certified, digits

ROOT = Path(__file__).parents[2]
SUMMED = [[1.5, 2], [2, 4.1], [3, 5.9], [4.5, 9], [11, 21], [2.75, 5.25]]
POINTS = "x,y\n0,1\n1,2\n2,2\n"


@pytest.fixture
def linreg(tmp_path, capsys):
    def run(content, *arguments):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return main(["fit", str(path), *arguments]), *capsys.readouterr()

    return run


def bare(*arguments, stdin="", **environment):
    """The command in a Python that sees no installed package."""
    command = [sys.executable, "-S", "-m", "linreg_pure", *arguments]
    env = os.environ | {"PYTHONIOENCODING": "utf-8"} | environment
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=ROOT, env=env)


@pytest.mark.parametrize("name", NIST)
def test_nist_files_as_published_give_every_certified_digit(shared, linreg, name):
    c = certified(shared, name)
    flags = ["--target", "Y", "--degree", str(c.options["degree"])] + ["--no-intercept"] * (
        not c.options["intercept"]
    )
    result = json.loads(linreg((shared / "data" / "nist" / f"{name}.dat").read_bytes(), *flags, "--json")[1])
    for found, truth in zip(result["theta"], c.theta, strict=True):
        assert abs(Decimal(found) - truth) <= Decimal(10) ** (truth.adjusted() - 14)
    assert digits(result["standard_errors"], c.standard_errors) >= 13
    assert digits([result["r_squared"], result["residual_sd"]], [c.r_squared, c.residual_sd]) >= 13
    assert (result["method"], result["warnings"], result["rows"]) == ("exact", [], len(c.y))


def test_json_has_null_for_what_does_not_exist(linreg):
    status, out, _ = linreg("id,a,b,y\nu,1,2,3\nv,2,4,3\n", "--json")
    result = json.loads(out, parse_constant=pytest.fail)
    assert status == 0 and result["names"] == ["intercept", "a", "b"] and result["theta"] == [3, 0, 0]
    assert [result[key] for key in ("standard_errors", "residual_sd", "r_squared")] == [None] * 3
    assert "'id'" in result["warnings"][0] and "minimum-norm" in result["warnings"][1]


def test_decimals_are_read_exactly(linreg):
    result = json.loads(linreg("0.1 0.3\n0.2 0.6\n0.3 0.9\n", "--json")[1])
    assert (result["theta"], result["residual_sd"]) == ([0, 3], 0)


@pytest.mark.parametrize(
    ("text", "flags", "pieces"),
    [
        (POINTS, [], ["XᵀX 3 3 3 5 Xᵀy 5 6", "R2 ← R2 − (3)·R1", "Xᵀy 7/6 1/2", "1.16666666666667"]),
        (POINTS, ["--ridge", "1"], ["intercept 3 3 3 6", "Xᵀy 4/3 1/3"]),
        ("1 1 1\n2 2 2\n3 3 4\n", ["--no-intercept"], ["no inverse", "Xᵀy 17/28 17/28"]),
    ],
)
def test_show_work(linreg, text, flags, pieces):
    shown = " ".join(linreg(text, "--show-work", *flags)[1].split())
    assert [piece for piece in pieces if piece not in shown] == []


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_are_named_not_guessed(linreg, encoding):
    content = POINTS.replace("x", "größe").encode(encoding)
    status, _, err = linreg(content)
    assert status == 2 and "--encoding" in err
    assert "größe" in linreg(content, "--encoding", encoding)[1]


@pytest.mark.parametrize(
    "flags",
    [
        ["--degree", "0"],
        ["--degree", "1000000000"],
        ["--ridge", "nan"],
        ["--ridge", "-1"],
        ["--ridge", "1e999999999"],
        ["--encoding", "nonsense"],
        ["--encoding", "hex"],
        ["--plot", "data.csv"],
        ["--plot", "no/such/folder/fit.png"],
        ["--show-work", "--degree", "9"],
        ["--method", "normal", "--degree", "3"],
    ],
)
def test_bad_usage_is_one_line_and_status_2(linreg, flags):
    status, out, err = linreg(POINTS, *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_a_missing_file(capsys):
    assert main(["fit", "absent.csv"]) == 2
    assert "absent.csv" in capsys.readouterr().err


def test_names_stay_text_on_the_terminal_and_in_the_plot(linreg, tmp_path):
    picture = tmp_path / "fit.svg"
    status, out, _ = linreg(
        POINTS.replace("x,y", "\x1b[2J$\\x$,$\\y$"), "--method", "batch", "--plot", str(picture)
    )
    assert status == 0 and "\x1b" not in out
    assert "The cost during batch" in picture.read_text(encoding="utf-8")


def test_stdin_and_a_console_without_theta():
    done = bare("fit", "-", "--show-work", stdin=POINTS, PYTHONIOENCODING="ascii")
    assert done.returncode == 0 and "theta = (X'X)^-1X'y" in done.stdout


def test_without_matplotlib_one_line_says_how_to_get_it():
    done = bare("fit", "-", "--plot", "fit.png", stdin=POINTS)
    assert done.returncode == 2 and "pip install matplotlib" in done.stderr


def test_the_demo_fits_one_screen_with_nothing_installed():
    lines = bare("demo").stdout.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    assert next(line for line in lines if line.startswith("intercept")).split()[1:] == ["-39.92"] * 7


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_on_a_terminal():
    reader, terminal = os.openpty()
    flags = ["linreg_pure/data/longley.csv", "--method", "sgd", "--epochs", "100000000"]
    with subprocess.Popen(
        [sys.executable, "-m", "linreg_pure", "fit", *flags], stderr=terminal, cwd=ROOT
    ) as child:
        os.close(terminal)
        try:
            seen = b""
            while b"epoch" not in seen:
                seen += os.read(reader, 100)
        finally:
            child.kill()
            os.close(reader)
    assert b"fitting: " in seen


@pytest.mark.parametrize("names", ["2018,2019,2020", "0,1,2"])
def test_a_header_of_numbers_is_never_taken_for_data_in_silence(linreg, names):
    table = names + "\n1,0,3\n0,1,4\n2,2,11\n5,1,14\n"  # 1 + 2a + 3b
    assert "--header" in "".join(linreg(table)[1:])
    result = json.loads(linreg(table, "--header", "--json")[1])
    assert (result["names"][1:], result["theta"], result["warnings"]) == (names.split(",")[:2], [1, 2, 3], [])


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        (
            "hours,sleep,score\n1,7,52\n2,6,55\n3,8,66\n4,5,63\n5,7,74\n6,8,83\n",
            [
                [[1, 7, 52], [2, 6, 55], [3, 8, 66], [4, 5, 63], [5, 7, 74], [6, 8, 83]],
                [[7, 52], [6, 55], [8, 66], [5, 63], [7, 74], [8, 83]],
            ],
        ),
        (
            "name,x,y\na,1.5,2\nb,2,4.1\nc,3,5.9\nd,4.5,9\nTotal,11,21\nMean,2.75,5.25\n",
            [SUMMED[:4], SUMMED[:4] + SUMMED[5:], SUMMED],
        ),
        ("0,1\n1.5,2\n2,4.1\n3,5.9\n4.5,9\n", [SUMMED[:4], [[0, 1], *SUMMED[:4]]]),
        ("x\ty\n2,104\t1\n7\t3\n9\t4\n", [[[2104, 1], [7, 3], [9, 4]], [[2.104, 1], [7, 3], [9, 4]]]),
        (
            "a b,it's,y\n1,0,3\n5,,4\n2,2,11\n7,1,14\n",
            [[[1, 0, 3], [2, 2, 11], [7, 1, 14]], [[1, 3], [5, 4], [2, 11], [7, 14]]],
        ),
    ],
    ids=["row numbers", "totals", "pandas' header", "decimal mark", "a gap"],
)
def test_a_stop_prints_a_command_for_each_reading_and_each_works(linreg, capsys, text, tables):
    status, out, err = linreg(text, "--json", "--no-intercept")
    commands = [shlex.split(line)[1:] for line in err.splitlines() if line.startswith("  linreg fit")]
    assert (status, out) == (2, "")
    for command, table in zip(commands, map(np.array, tables), strict=True):
        assert main(command) == 0
        theta = json.loads(capsys.readouterr().out)["theta"]
        assert theta == pytest.approx(np.linalg.lstsq(table[:, :-1], table[:, -1])[0])


def test_columns_of_years_are_data(linreg):
    assert json.loads(linreg("1990,1995\n1991,1999\n1993,2000\n", "--json")[1])["warnings"] == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"PK\x03\x04\x14\x00\x06\x00\xdf", "workbook.*CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "workbook.*CSV"),
        (b"\x1f\x8b\x08\x00", "unpack"),
        (b"\n" * 5_000_001, "more lines than the limit"),
        (b"1 " * 600_000, "line is longer than the limit"),
        (b"x,y,kind\n1,2,a\n", "--target, such as 'y'"),
    ],
    ids=range(6),
)
def test_what_is_no_table_is_called_what_it_is(linreg, content, words):
    status, _, err = linreg(content)
    assert status == 2 and re.search(words, err)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("exponent", [295, 300])
def test_huge_numbers_give_valid_json_or_one_message(linreg, method, exponent):
    rows = [(-4, "-3.999999998", 2), (1, "1.000000001", 8), (7, "7.0000000007", 9), (6, "5.999999994", 6)]
    text = "a,b,y\n" + "".join(f"{a},{b},{y}e{exponent}\n" for a, b, y in rows)
    status, out, err = linreg(text, "--method", method, "--epochs", "20", "--json")
    if status:
        assert (status, out, err.count("\n")) == (2, "", 1)
    else:
        assert len(json.loads(out, parse_constant=pytest.fail)["theta"]) == 3


@pytest.mark.slow
def test_degree_100_on_200_rows_is_solved_or_refused_with_advice_that_works(linreg):
    text = "x,y\n" + "".join(f"{x},{2 - 3 * x}\n" for x in range(-100, 100))
    status, _, err = linreg(text, "--degree", "100", "--method", "exact")
    assert status == 2 and "use method auto" in err
    assert json.loads(linreg(text, "--degree", "100", "--json")[1])["theta"] == [2, -3] + [0] * 99


def test_row_numbers_are_left_out_with_a_warning(linreg):
    result = json.loads(linreg("rownames,x,y\n1,0,1\n2,1,2\n3,2,2\n", "--json")[1])
    assert result["theta"] == [7 / 6, 0.5] and "row numbers" in result["warnings"][0]


def test_a_command_for_windows_has_double_quotes_and_no_name_that_a_shell_would_expand(linreg, monkeypatch):
    monkeypatch.setattr("linreg_pure.text.os", SimpleNamespace(name="nt"))
    rows = "1,4,2,7,5\n2,1,1,3,9\n3,7,0,3,8\n4,2,8,1,14\n"
    _, _, err = linreg("t,R&D,it's so,%path%,y\n" + rows)
    assert """data.csv --features t "R&D" "it's so" 4\n""" in err.replace('.csv"', ".csv")
