import re
import zipfile

import openpyxl
import pytest

from annovec import InputError
from annovec.io.table_files import read_table


def workbook(path, *rows, replace=(b"", b"")):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["D2"].number_format = "0.0"  # A cell with only a style.
    book.save(path)
    with zipfile.ZipFile(path) as packed:
        parts = {name: packed.read(name) for name in packed.namelist()}
    with zipfile.ZipFile(path, "w") as packed:
        for name, content in parts.items():
            packed.writestr(name, re.sub(*replace, content))
    return path


def test_a_windows_line_break_is_a_line_break(tmp_path):
    path = workbook(tmp_path / "a.xlsx", ["text"], ["One._x000D_\nTwo._x000d_Three, in plan_x2024_b."])
    assert list(read_table(path)["text"]) == ["One.\nTwo.\nThree, in plan_x2024_b."]


def test_a_formula_without_a_stored_value_is_named(tmp_path):
    with pytest.raises(InputError, match="cell B3 has a formula"):
        read_table(workbook(tmp_path / "a.xlsx", ["id", "text"], [1, "a"], [2, "=B2"]))


@pytest.mark.parametrize("value", ["", "a"])
def test_a_formula_gives_its_stored_value(tmp_path, value):
    stored = rb'<c r="B3".*?</c>', b'<c r="B3" t="str"><f>B2</f><v>%s</v></c>' % value.encode()
    path = workbook(tmp_path / "a.xlsx", ["id", "text"], [1.0, "a"], [2.5, "=B2"], replace=stored)
    assert read_table(path).to_numpy().tolist() == [["1", "a"], ["2.5", value]]
