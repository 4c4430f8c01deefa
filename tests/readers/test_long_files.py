"""After its first rows, plain text is split many lines at a time."""

import pytest

import certcheck
from certcheck import InputError
from certcheck.readers import delimited


def outcome(path):
    try:
        sample = certcheck.read(path)
    except InputError as error:
        return str(error)
    return sample.numerators.tolist(), sample.denominator, sample.labels.tolist(), sample.notes


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize(
    "odd", ["", "||", "# note", " 1 |−2| 1", "1|2|1||", "1|2", "1|x|1", "|2|1", '"1"|2|"1\n"', '"1|2|1', "1|2|1|4"]
)
def test_an_odd_line_far_down_is_read_as_it_is_row_by_row(tmp_path, monkeypatch, separator, odd):
    rows = [f"{row % 17}.5|{row % 5}|{row % 2}" for row in range(700)]
    path = tmp_path / "long.txt"
    path.write_text("\n".join(["a|b|label", *rows, odd, *rows[:40]]).replace("|", separator), encoding="utf-8")
    monkeypatch.setattr(delimited, "rows_at_once", lambda _: 7)
    in_batches = outcome(path)
    monkeypatch.setattr(delimited, "FIRST_ROWS", 1000)
    assert in_batches == outcome(path)
    assert not isinstance(in_batches, str) or "row 702" in in_batches
