import io
import pickle
from fractions import Fraction

import numpy as np
import pytest

from certcheck import InputError, Sample, read
from certcheck.readers.content import MAX_FILE_BYTES

HEADER = "age,dose,outcome\n"
BODY = "31,1.5,sick\n45,-0.25,well\n52,0,sick\n"
CLEAN = HEADER + BODY
EXPECTED = Sample([[31, "1.5"], [45, "-0.25"], [52, 0]], [-1, 1, -1])
ARFF = (
    "% note\n@RELATION r\n@attribute 'age' numeric\n@attribute dose real % mg\n@attribute outcome {sick,well}\n@data\n"
)

NAMED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "blanks": CLEAN.replace(",", "   ").replace("\n", " \n "),
    "spaces beside commas": CLEAN.replace(",", " , "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": HEADER + '31,"1,5",sick\n45,"-0,25",well\n52,0,sick\n',
    "blank lines": "\n" + CLEAN.replace("\n", "\n  \n") + ",,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "title": "Trial 7\n\n" + CLEAN,
    "padded title": "Trial 7,,\nRows,3,\n" + CLEAN,
    "units": HEADER + "years,mg,\n" + BODY,
    "comments": "# by, for, of\n" + CLEAN + "# end\n",
    "numpy header": "# " + CLEAN.replace(",", " "),
    "mixed case": CLEAN.replace("0,sick", "0,SICK"),
    "minus sign": CLEAN.replace("-", "−"),
    "fractions and exponents": CLEAN.replace("1.5", "3/2").replace("-0.25", "-25E-2"),
    "row index": "," + HEADER + "".join(f"{at},{line}\n" for at, line in enumerate(BODY.split())),
    "write.table": '"age" "dose" "outcome"\n"4" 31 1.5 "sick"\n"9" 45 -0.25 "well"\n"2" 52 0 "sick"\n',
    "write.table without quotes": HEADER + "".join(f"{at},{line}\n" for at, line in enumerate(BODY.split(), 1)),
    "write.table with row names": HEADER + "".join(f"r{at},{line}\n" for at, line in enumerate(BODY.split())),
    "arff": ARFF + BODY.replace("well", "'well'") + "%\n",
    "sparse arff": ARFF + '{0 31, 1 1.5}\n{0 45, 1 -0.25, 2 "well"}\n{0 52}\n',
}
UNNAMED = {
    "no header": BODY,
    "title": "Trial\n" + BODY,
    "libsvm": "-1 1:31 2:1.5 \n+1 qid:3 2:-0.25 1:45 # note\n\n-1 1:52\n",
    "libsvm from 0": "0 0:31 1:1.5\n1 0:45 1:-0.25\n0 0:52\n",
}


@pytest.mark.parametrize("form", NAMED)
def test_forms_with_names_give_the_clean_sample(form, saved):
    sample = read(saved(NAMED[form]))
    assert sample.same_values(EXPECTED)
    assert (sample.features, sample.classes) == (("age", "dose"), ("sick", "well"))


@pytest.mark.parametrize("form", UNNAMED)
def test_forms_without_names_give_the_clean_sample(form, saved):
    sample = read(saved(UNNAMED[form]))
    assert sample.same_values(EXPECTED)
    assert sample.features is None


def test_header_changes_nothing_in_a_table_from_r(saved):
    assert read(saved(NAMED["write.table"]), header=True).same_values(EXPECTED)


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize(
    "note", ['"a;b"', '"a\tb|c"', '"1,2"', '"one,\ntwo, three, four, five; six"', '"a\n\nb ""c"""']
)
def test_a_quoted_cell_may_hold_anything(note, separator, saved):
    rows = [line.split(",") for line in CLEAN.split()]
    text = "".join(separator.join([*row[:2], note if at else "note", row[2]]) + "\n" for at, row in enumerate(rows))
    assert read(saved(text), drop="note").same_values(EXPECTED)


@pytest.mark.parametrize("header", ["", "when," + HEADER])
def test_a_time_is_no_libsvm_pair(header, saved):
    text = header + "".join(f"2020-01-01 12:30,{line}\n" for line in BODY.split())
    assert read(saved(text), drop=1).same_values(EXPECTED)


@pytest.mark.parametrize("mark", ".,")
def test_three_decimals_between_semicolons(mark, saved):
    assert read(saved(f"1{mark}250;1\n2;0\n")).point(0) == [Fraction(5, 4)]


@pytest.mark.parametrize("note", ["a,\nb, c, d, e", "a,b\nc,d,e", "a\nb"])
def test_commas_around_a_quoted_line_break(note, saved):
    assert len(read(saved(f'u,v,note,y\n5,6,"{note}",0\n7,8,none,1\n'), drop="note")) == 2
    assert len(read(saved(f'note,u,v,y\n"{note}",5,6,0\nnone,7,8,1\n'), drop="note")) == 2


def test_semicolons_in_a_column_do_not_separate(saved):
    assert read(saved("tags," + CLEAN.replace("\n", "\na;b,", 3)), drop="tags").same_values(EXPECTED)


def test_an_archive_s_other_arrays_are_not_ignored(tmp_path):
    X, y, path = [[0, 5], [1, 6]], [1, 0], tmp_path / "data.npz"
    np.savez(path, X=X, y=y, feature_names=["u", "v"])
    assert read(path).features == ("u", "v")
    for extra, message in (({"weights": [1, 2]}, "name it sample_weight"), ({"features": ["u"]}, "one name each")):
        np.savez(path, X=X, y=y, **extra)
        with pytest.raises(InputError, match=message):
            read(path)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert read("-").same_values(EXPECTED)


def test_numpy_files(tmp_path):
    X, y = np.array([[31, 1.5], [45, -0.25], [52, 0]], np.float32), np.array(["sick", "well", "sick"])
    np.save(tmp_path / "table.npy", np.column_stack([X, [0, 1, 0]]))
    np.save(tmp_path / "records.npy", np.rec.fromarrays([*X.T, y], names="age,dose,outcome"))
    np.savez(tmp_path / "pair.npz", X=X, y=y)
    np.savez(tmp_path / "weighted.npz", X=X / np.float32(10), y=y, sample_weight=[1, 2, 0.5])
    assert all(read(tmp_path / name).same_values(EXPECTED) for name in ("table.npy", "records.npy", "pair.npz"))
    weighted = read(tmp_path / "weighted.npz")
    assert (weighted.total, weighted.point(0)) == (Fraction(7, 2), [Fraction(31, 10), Fraction(3, 20)])


def test_pickled_arrays_are_not_loaded(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([[Fraction(1), 1]], object))
    with pytest.raises(InputError, match="NumPy cannot load it"):
        read(tmp_path / "objects.npy")


def test_digits_never_pass_through_a_float(saved):
    digits = "0.1000000000000000000000000001"
    assert read(saved(f"{digits},{2**53 + 1},1\n" * 300)).point(299) == [Fraction(digits), 2**53 + 1]


def test_options_are_applied_recorded_and_reported(saved):
    path = saved("id,kind,n,x,smoker\na,cat,2,1,Yes\nb,dog,0.5,2,no\nc,eel,1,3,no\nd,dog,1,?,no\n")
    sample = read(path, label="KIND", classes="dog,cat", positive="cat", drop=1, weight="n", drop_missing=True)
    assert sample.same_values(Sample([[1, 1], [2, 0]], [1, -1], [2, 0.5]))
    notes = " ".join(sample.notes)
    for said in ("Read 4 rows", "Dropped column 1", "1 row of other classes", "row 5, column 4", "'yes' is 1"):
        assert said in notes
    options = {name: value for name, value in sample.source.items() if name != "format"}
    assert read(path, **options).same_values(sample)


@pytest.mark.parametrize(
    ("text", "options", "rows", "features"),
    [
        ("a,b,y\ny,n,y\nn,y,n\n", {}, 2, ("a", "b")),
        ("y,n,p\nn,y,q\nn,n,q\n", {}, 3, None),
        ("RI,Na,type\n1,2,0\n", {}, 1, ("RI", "Na")),
        ("0,1,label\n5,6,1\n7,8,0\n", {}, 2, ("0", "1")),
        ("0,1,2\n5,6,1\n7,8,2\n", {"header": True}, 2, ("0", "1")),
        ("0,1,2\n5,6,1\n7,8,2\n", {"header": False}, 3, None),
        ("0 qid:1\n1 qid:1 1:2\n", {}, 2, None),
        ("id1,5,a\nid2,6,b\n", {"drop": [1]}, 2, None),
        ("#,x,y\n1,5,0\n2,6,1\n", {"drop": "#"}, 2, ("x",)),
        ('"dose,\nin mg",y\n5,0\n6,1\n', {}, 2, ("dose,\nin mg",)),
        ("0.5,1\n", {}, 1, None),
    ],
)
def test_where_the_data_begins(text, options, rows, features, saved):
    sample = read(saved(text), **options)
    assert (len(sample), sample.features) == (rows, features)


def test_a_lone_yes_is_1_as_it_is_beside_no(saved):
    assert read(saved("yes,no,1,0\nyes,no,2,1\n")).point(0) == [1, 0, 1]


def test_libsvm_indices_do_not_shift(saved):
    path = saved("1 2:5\n-1\n")
    assert read(path).point(0) == [0, 5]
    assert read(path, dimension=3).point(0) == [0, 5, 0]
    assert read(path, zero_based=True).point(0) == [0, 0, 5]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "no rows"),
        (HEADER, {}, "no rows"),
        ("1\n2\n", {}, "no feature is left"),
        (CLEAN + "1,sick\n", {}, "row 5 has 2 cells"),
        ("1,2\n" + "1,2,1\n" * 3, {}, "row 1 has 2 cells"),
        (CLEAN + "1,2,sick,4\n", {}, "row 5 has 4 cells"),
        ("dose,outcome\n" + BODY, {}, "row 1 has 2 names"),
        (CLEAN + '1,"2,sick\n3,4,well\n5,6,well\n', {}, "row 5 cannot be split"),
        (CLEAN + "1,NaN,sick\n", {}, r"row 5, column 2 \('dose'\).*--drop-missing"),
        (",,sick\n" + BODY, {}, "row 1, column 1"),
        (CLEAN + "1,2,\n", {"classes": "sick,well"}, "row 5, column 3"),
        (CLEAN + "1,inf,sick\n", {"drop_missing": True}, "row 5, column 2.*not a finite number"),
        (CLEAN + HEADER, {}, "3 label values"),
        ("x1,1,1\n5,6,1\n7,8,0\n", {}, "row 1 has 'x1'.*--no-header"),
        ("0,1,2\n5,6,1\n7,8,2\n", {}, "--header"),
        ("1,1-\n2,1\n", {}, "only one is a number"),
        ("red,1\ngreen,0\nblue,1\n", {}, "column 1 is text.*--drop 1"),
        ('"1,234",1\n"2,500",0\n', {}, "decimals or thousands"),
        ("950;1\n1.200;0\n", {}, "'1.200'.*decimals or thousands"),
        ("950;1\n1,200;0\n", {}, "'1,200'.*decimals or thousands"),
        ("1.234;1,5;1\n", {}, "one decimal mark"),
        (CLEAN, {"label": "weight"}, "no such column.*'age'"),
        (CLEAN, {"label": 0}, "from 1 to 3"),
        (CLEAN, {"label": 3, "drop": "outcome"}, "two of --label"),
        (CLEAN, {"weight": "dose"}, "row 3, column 2.*negative"),
        (CLEAN, {"classes": "sick,dead"}, "names 'dead'"),
        (CLEAN, {"classes": "sick"}, "two different labels"),
        (CLEAN, {"positive": "dead"}, "not among"),
        (CLEAN, {"dimension": 3}, "not a LIBSVM file"),
        ("âge,y\n1,1\n".encode("latin-1"), {}, "save it as UTF-8"),
        (pickle.dumps([[1, 2]]), {}, "not UTF-8"),
        (CLEAN + "1,2,sick\0\0", {}, "line 5 has a NUL"),
        (b"PK\x03\x04 cut short", {}, "cannot load"),
        ("1 1:2\n1 1:2 1:3\n", {}, "row 2 gives index 1 twice"),
        ("1 1:2\n1 1:2 3\n", {}, "row 2 has '3'"),
        ("1 1:2\n1:2 2:3\n", {}, "label first"),
        ("0:2 1:5\n1:3 1:6\n", {}, "label:weight"),
        ("1 1:2\n", {"header": True}, "leave out --header"),
        (CLEAN, {"header": "no"}, "True or False"),
        ("dose,outcome\n" + BODY, {"header": True}, "row 1 has 2 names"),
        ("1\t2\t0\n3\t\t4\t1\n5\t6\t1\n", {}, "row 2 has 4 cells.*empty"),
        ("month,y\n2020/01,0\n2020/12,1\n", {}, "like a date"),
        ("u,y\n1,a\n2,A\n", {"positive": "a"}, "differ only in spelling"),
        (HEADER + "unknown,unknown,well\n" + BODY, {}, "row 2, column 1"),
        (",u,y\n0,5,0\n#1,6,1\n2,7,1\n", {}, "row 3 starts with '#1'"),
        ('u,y,note\n1,0,a\n2,1,"b\n3,1,c\n', {"drop": "note"}, "never closed"),
        ('u,note,y\n1,a,0\n2,"b,1\n3,c",1\n', {"drop": "note"}, "runs over several rows"),
        ("1 3:2\n", {"dimension": 2}, "uses 3 features"),
        ("1 999999999:1\n", {}, "the limit is"),
        ("1 99999:1\n" * 1000, {}, "the limit is"),
        (ARFF + "1,?,sick\n1,2,well\n", {}, "row 7, column 2"),
        (ARFF + "{7 1}\n", {}, "row 7 has '7 1'"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_bad_input_is_named(content, options, message, saved):
    with pytest.raises(InputError, match=message):
        read(saved(content), **options)


def test_an_oversized_file_is_refused_unread(saved):
    path = saved("")
    with path.open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit"):
        read(path)


def test_damage_gives_a_sample_or_an_input_error(saved):
    draw = np.random.default_rng(0)
    forms = [form for form in [*NAMED.values(), *UNNAMED.values()] if isinstance(form, str)]
    refused = 0
    for _ in range(1000):
        text = list(forms[draw.integers(len(forms))])
        for at in draw.integers(len(text), size=3):
            text[at] = draw.choice(["", *"\n,;\t \"'#%:{}1a.-"])
        try:
            assert 1 <= len(read(saved("".join(text)))) <= 6
        except InputError:
            refused += 1
    assert 0 < refused < 1000


@pytest.mark.parametrize(
    "text", ["x,sample_weight,y\n1,3,1\n2,5,-1\n", "x,y,Sample_Weight\n1,1,3\n2,-1,5\n"], ids=["inside", "last"]
)
def test_a_column_named_sample_weight_holds_the_weights(saved, text):
    sample = read(saved(text))
    assert sample.same_values(Sample([[1], [2]], [1, -1], [3, 5]))
    assert "weights in column" in sample.notes[0]


def test_options_give_the_sample_weight_column_another_role(saved):
    path = saved("x,sample_weight,n\n1,1,3\n2,-1,5\n")
    assert read(path, drop="sample_weight").same_values(Sample([[1], [2]], [-1, 1]))
    assert read(path, label="sample_weight").same_values(Sample([[1, 3], [2, 5]], [1, -1]))
    assert read(path, weight="n").same_values(Sample([[1], [2]], [1, -1], [3, 5]))


def test_every_column_of_text_is_named_at_once(saved):
    path = saved("cash,age,job,own,label\nnone,1,a,yes,1\n0-200,2,b,no,0\n200+,3,c,no,1\n")
    with pytest.raises(InputError, match="add --categorical cash,job;"):
        read(path)
    assert read(path, categorical="cash,job").dimension == 8
