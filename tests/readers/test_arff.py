import pytest

from certcheck import InputError, Sample, read


def arff(*attributes, data, roles=""):
    return "@relation r\n" + "".join(f"@attribute {each}\n" for each in attributes) + f"{roles}@data\n{data}\n"


PLAIN = ("u numeric", "v real[0, 9]", "y {p, 'q r'}")
KEEL = ("sick {no, yes}", "u real [0.0, 9.0]", "spare real", "flag {0, 1}")
KEEL_DATA = "no, 5, 8, 1\nyes, 6, 9, 0"


@pytest.mark.parametrize(
    "data",
    ["1 2 \"p\"\n3\t4\t'q r'", "1,2,p,\n3,4,'q r',,", "1, 2 p\n3 4, 'q r'", "1,2,P\n3,4,q r", "'1',2,p\n'3',4,'q r'"],
)
def test_commas_and_blanks_separate(data, saved):
    assert read(saved(arff(*PLAIN, data=data))).same_values(Sample([[1, 2], [3, 4]], [-1, 1]))


def test_keel_declares_the_roles(saved):
    path = saved(arff(*KEEL, data=KEEL_DATA, roles="@inputs u, flag\n@outputs sick\n"))
    assert read(path).same_values(Sample([[5, 1], [6, 0]], [-1, 1]))
    assert read(path, keep="spare").features == ("u", "spare", "flag")
    assert read(path, label="flag").features == ("u",)
    with pytest.raises(InputError, match="--label"):
        read(path, drop="sick")


@pytest.mark.parametrize("roles", ["@output sick\n", "@inputs u, spare, flag\n"])
def test_one_of_keel_s_lists_implies_the_other(roles, saved):
    assert read(saved(arff(*KEEL, data=KEEL_DATA, roles=roles))).same_values(Sample([[5, 8, 1], [6, 9, 0]], [-1, 1]))


def test_labels_that_differ_in_case_are_two(saved):
    path = saved(arff("u numeric", "y {aB, Ab, c}", data="1,aB\n2,Ab\n3,c"))
    assert read(path, classes="aB,Ab", positive="aB").labels.tolist() == [1, -1]
    assert read(path, classes="aB,Ab", positive="Ab").labels.tolist() == [-1, 1]
    assert len(read(path, classes="aB,c")) == 2


@pytest.mark.parametrize(
    ("declared", "cells", "values"),
    [
        (r"{'\'(-inf-2]\'','\'(2-inf)\''}", [r"'\'(2-inf)\''", r"'\'(-inf-2]\''"], [1, 0]),
        ("{red, blue}", ["red", "red"], [1, 1]),
        ("{a, A}", ["a", "A"], [1, 0]),
        ("{NA, EU}", ["NA", "EU"], [1, 0]),
        ("{1, 2, 5}", ["5", "1.0"], [5, 1]),
    ],
)
def test_the_declared_values_decide_the_coding(declared, cells, values, saved):
    sample = read(saved(arff(f"u {declared}", "y {p,q}", data="{},p\n{},q".format(*cells))))
    assert sample.numerators[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (arff("u date yyyy", "y {p,q}", data="2020,p\n2021,q"), "type 'date'.*--drop u"),
        (arff("zip string", "y {p,q}", data="10115,p\n20095,q"), "type 'string'"),
        (arff("u numeric", "y {p,q}", data="yes,p\nno,q"), "not a finite number"),
        (arff("u {a,b,c}", "y {p,q}", data="a,p\nb,q"), "only two-valued"),
        (arff("u numeric", "y {p,q}", data="1,p\n2,r"), "row 6.*'r'.*declares 'p', 'q'"),
        (arff("u numeric", "y {p,q}", data="1,p,{2}"), "ends with a weight"),
        (arff("u numeric", "y {p,q}", data="{0 1}, {2}"), "ends with a weight"),
        (arff(*PLAIN, data="1,2,p\n,2,'q r'"), "missing"),
        (arff(*PLAIN, data="1,2,p\n<null>,2,p"), "missing"),
        (arff(*KEEL, data=KEEL_DATA, roles="@outputs sick, flag\n"), "several outputs"),
        (arff(*KEEL, data=KEEL_DATA, roles="@outputs ill\n"), "@outputs is 'ill'"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_contradicts_the_declarations_is_refused(text, message, saved):
    with pytest.raises(InputError, match=message):
        read(saved(text))
