import random
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_pure import LinRegError, fit
from linreg_pure.data import bundled, layout
from linreg_pure.data.cells import SEAM, exact_column, exact_value
from linreg_pure.data.layout import parse_table
from linreg_pure.data.selection import select

CLEAN = "area,rooms,price\n2104,3,399.9\n1600,-2,329.5\n2400,4,0.25\n"
BODY = CLEAN.partition("\n")[2]
ROWS = [["2104", "3", "399.9"], ["1600", "-2", "329.5"], ["2400", "4", "0.25"]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, **options):
    return select(parse_table(text), **options)


def rows(data):
    return [[*x, y] for x, y in zip(data.X, data.y)]


def expect(data, wanted=ROWS):
    assert rows(data) == [list(map(Decimal, row)) for row in wanted]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        EUROPEAN,
        "sep=;\n" + EUROPEAN,
        EUROPEAN.replace(";", "\t"),
        EUROPEAN.replace(";", " "),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t\t"),
        CLEAN.replace(",", "    "),
        CLEAN.replace(",", " , "),
        "area,rooms,price\n" + BODY.replace(",", ",\t"),
        "area rooms price\n" + BODY.replace(",", "\t"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("-", "−").replace("399.9", "3.999E+02").replace("0.25", "+.25"),
        CLEAN.replace("2104", "2\u00a0104"),
        CLEAN.replace("399.9", "$399.9").replace("329.5", "329.5 $").replace("-2", "-£2"),
        "\ufeff" + CLEAN.rstrip(),
        "House prices\n\n" + CLEAN,
        "House prices, Portland, 2024\nExported,12\n" + CLEAN,
        "Prices of 3 houses in 2024\n" + CLEAN.replace(",", " "),
        "House prices;;\n;;\n" + EUROPEAN,
        "# a comment, with a comma\n" + CLEAN + "# another\n",
        "# " + CLEAN.replace(",", " "),
        CLEAN.replace("price\n", "price\n(ft2),-,[k$]\n"),
        CLEAN.replace("price\n", "price\nft2,-,$\n"),
        CLEAN.replace("1600", "area,rooms,price\n1600"),
        "".join('"' + line.replace(";", '","') + '"\n' for line in EUROPEAN.split()),
        "".join(
            f"| {line.replace(',', ' | ')} |\n" for line in ["area,rooms,price", "---,--:,---", *BODY.split()]
        ),
    ],
)
def test_every_way_of_saving_gives_the_same_table(text):
    data = read(text)
    expect(data)
    assert (data.features, data.target, data.warnings) == (["area", "rooms"], "price", [])


@pytest.mark.parametrize("title", ["", "Houses\n", "2024 sales\n\n"])
def test_no_header(title):
    data = read(title + BODY)
    expect(data)
    assert data.features == ["col1", "col2"]


def test_names_and_labels_with_spaces_in_aligned_columns():
    data = read("town      living area  price\nNew York  2104         399.9\nSan Jose  1600         329.5\n")
    expect(data, [["2104", "399.9"], ["1600", "329.5"]])
    assert data.features == ["living area"] and "'town'" in data.warnings[0]


@pytest.mark.parametrize(
    "text", [",x,y\n0,5,1\n1,6,3\n", '"x" "y"\n"1" 5 1\n"2" 6 3\n', "   x  y\n0  5  1\n1  6  3\n"]
)
def test_row_numbers_from_pandas_and_r_are_no_feature(text):
    data = read(text)
    expect(data, [["5", "1"], ["6", "3"]])
    assert "row numbers" in data.warnings[0]


def test_a_quoted_remark_may_run_over_lines_and_hold_numbers():
    text = 'x,note,site,y\n1,dry,a,2\n2,"wet\nsince May 3, 2011",b,5\n4,dry,c,6\n'
    expect(read(text), [["1", "2"], ["2", "5"], ["4", "6"]])


def test_columns_by_name_in_any_case_or_by_number():
    expect(read(CLEAN, target="AREA", features=["3", "Rooms"]), [row[::-1] for row in ROWS])
    assert read("x,X,y\n1,2,3\n", features=["X"]).X == [[2]]


def test_dropping_counts_rows_and_looks_only_at_the_chosen_columns():
    text = CLEAN + "1,,2\n1,oops,2\nNA,NA,NA\n1,2\n"
    data = read(text, drop_missing=True)
    expect(data)
    assert data.dropped == 4 and "4 rows" in data.warnings[0] and "5, 6, 7, 8" in data.warnings[0]
    assert read(text, drop_missing=True, features=["area"]).dropped == 2


def test_thousands_are_read_only_on_evidence():
    for text in ('x,y\n"2,104",1.5\n', "x;y\n2.104;1,5\n"):
        expect(read(text), [["2104", "1.5"]])
    expect(read("x,y\n2.104.000,3\n"), [["2104000", "3"]])
    expect(read("x;y\n2,104;1\n"), [["2.104", "1"]])
    expect(read("x\ty\n2,104\t1\n", mark="."), [["2104", "1"]])
    expect(read("x\ty\n2,104\t1\n", mark=","), [["2.104", "1"]])


@pytest.mark.slow(4)
@pytest.mark.parametrize("spelling", ["{:.6g}", "{:.3f}", "{!r}", "{:.18e}", "{:+.2E}", "{:.0f}"])
@pytest.mark.parametrize("separator", ",\t ")
def test_a_long_table_keeps_every_digit_and_line(spelling, separator, monkeypatch):
    monkeypatch.setattr(layout, "AT_ONCE", 2000)
    chance = random.Random(0)
    cells = [[spelling.format(chance.gauss(0, 10.0 ** (k - i // 900))) for k in (-2, 6)] for i in range(4000)]
    lines = ["x,y", *map(",".join, cells)]
    lines[1000:1000] = ["", "# a comment", "x,y"]
    lines[3000] = '"' + lines[3000].replace(",", '",')
    text = "\n".join(lines).replace(",", separator)
    expect(read(text), cells)
    assert parse_table(text).lines == [*range(2, 1001), *range(1004, 4005)]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no table"),
        ("x,y\n", {}, "no table"),
        ("1\n2\n", {}, "two or more"),
        ("x\0,y\0\n", {}, "--encoding"),
        (CLEAN.replace("-2", ""), {}, r"line 3, column 2 \(rooms\): an absent value"),
        (CLEAN.replace("2104", "2l04"), {}, r"line 2, column 1 \(area\): '2l04' is not a number"),
        (BODY.replace("2104", "2l04"), {}, "line 1, column 1 .*'2l04'"),
        (CLEAN.replace("2104,3,399.9", "NA,NA,NA"), {}, "line 2, column 1"),
        (BODY.replace("2104", "about 2104"), {}, "line 1, column 1"),
        (CLEAN.replace("329.5", "inf"), {}, "line 3, column 3"),
        (CLEAN.replace("329.5", "3_2"), {}, "line 3, column 3"),
        (CLEAN.replace("2400", "#DIV/0!"), {}, "line 4, column 1"),
        (CLEAN.replace(",-2", "").replace(",", " "), {}, "line 3, .*absent"),
        (CLEAN.replace("329.5", "329,5"), {}, "line 3 has 4 cells"),
        (CLEAN.replace(".", ","), {}, "line 1 has 3 names, but the rows have 4"),
        ("x,z,\n1,5,2\n2,7,3\n3,4,9\n", {}, "give every column a name"),
        ("7\n" + BODY, {}, "line 1, column 2"),
        ('x,y,z\n1,2,a\n2,3,"b\n3,5,c\n', {"target": "y"}, "line 3: a quote"),
        ("x,y\n$1,2\n€2,3\n", {"drop_missing": True}, "currency"),
        ("x;y\n1,5;2\n2.5;3\n", {}, "line 3, .*',' as the decimal mark"),
        ("x\ty\n2,104\t1\n", {}, "two ways"),
        ("x;y\n2.104;1\n", {}, "two ways"),
        ("x,y,kind\n1,2,a\n", {}, "--target"),
        ("kind,y\na,2\n", {}, "no column of numbers"),
        ("x,y\n1,\n,2\n3,\n,4\n", {"drop_missing": True}, "every row"),
        (CLEAN, {"target": "cost"}, "area, rooms, price"),
        (CLEAN, {"features": ["price"]}, "is the target"),
        ("x,x,y\n1,2,3\n", {"target": "x"}, "1 and 2"),
        ("x,y\n1e999999999999999999999,1\n", {}, "exponent"),
        ("x,y\n1e-301,1\n", {}, "exponent"),
        ("x,y\n1," + "9" * 5000, {}, "100 characters"),
    ],
)
def test_the_message_names_the_cause(text, options, message):
    with pytest.raises(LinRegError, match=message):
        read(text, **options)


def test_too_many_cells(monkeypatch):
    monkeypatch.setattr(layout, "MAX_CELLS", 8)
    with pytest.raises(LinRegError, match="limit of 8 cells"):
        read(CLEAN)


@given(st.lists(st.sampled_from([*'12,;. \t\n\n"#-e|x', "NA", "1,2\n", "(", ")"]), max_size=30).map("".join))
@settings(max_examples=1000)
def test_any_text_gives_a_table_or_a_message(text):
    with suppress(LinRegError):
        data = read(text, drop_missing=True)
        assert data.y and {len(x) for x in data.X} == {len(data.features)}


def test_the_bundled_sets_give_their_published_fits():
    _, data = bundled("stackloss")
    published = [-39.9197, 0.7156, 1.2953, -0.1521]
    assert [round(float(t), 4) for t in fit(data.X, data.y).theta] == published
    _, data = bundled("longley")
    assert float(fit(data.X, data.y).theta[0]) == pytest.approx(-3482258.63459582, rel=1e-14)


@pytest.mark.parametrize("spelling", ["{:.0f}", "{:.2f}", "{:.3e}"])
@given(odd=st.text("0159.eE+-_ ", min_size=1, max_size=9) | st.sampled_from(["1.25e301", "1" * 99 + ".25"]))
@settings(max_examples=300)
def test_one_odd_cell_in_a_regular_column_is_read_rightly_or_not_at_all(spelling, odd):
    cells = [*(spelling.format(x / 7) for x in range(-50, 50)), odd, spelling.format(3)]
    column = exact_column(SEAM.join(["", *cells, ""]))
    try:
        exact_value(odd)
    except LinRegError:
        assert column is None
    else:
        assert column is None or column.fractions() == list(map(Decimal, cells))
