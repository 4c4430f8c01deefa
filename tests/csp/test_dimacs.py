import pytest

from certcheck import InputError, csp
from tests.csp.cases import generated

CLEAN = "p cnf 4 2\n1 -2 3 0\n-4 2 1 0\n"


def read(tmp_path, content):
    path = tmp_path / "given.cnf"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return csp.read(path)


@pytest.mark.parametrize(
    "content",
    [
        "c made by hand\nc\np cnf 4  2 \n 1 -2 3 0\n-4 2 1 0\n%\n0\n\n",
        "p cnf 4 2\n1 -2\nc between\n3 0 -4\t2 +1 0",
        "p csp sat_3 4 2\n1 -2 3 0\n-4 2 1 0\n",
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
    ],
)
def test_layouts(tmp_path, content):
    assert read(tmp_path, content).dimacs() == CLEAN


@pytest.mark.parametrize("name", ["SAT_3", "MAJ_5", "0xd8", "P_3"])
def test_round_trip(tmp_path, name):
    instance = generated(name, 30, 7)
    assert read(tmp_path, instance.dimacs()).to_json() == instance.to_json()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: found '' for the header"),
        ("c\n1 2 0\n", "line 2: found '1 2 0' for the header"),
        ("p wcnf 4 2 9\n", "line 1: found"),
        ("p cnf 99999999999 1\n1 0\n", "line 1: .* 1 to 100,000 variables"),
        ("p cnf 4 900000\n1 2 0\n", "line 2: .* 500,000"),
        ("p csp MAJ_4 4 1\n", "line 1: MAJ_4"),
        ("p cnf 4 2\n1 2 3 0\n1 2 0\n", "line 3: constraint 2 has 2 literals, not 3"),
        ("p cnf 4 1\n1 -1 3 0\n", "line 2: constraint 1 repeats a variable"),
        ("p cnf 4 1\n1 2 5 0\n", "line 2: constraint 1 uses variable 5"),
        ("p cnf 4 1\n1 2.0 3 0\n", "line 2: '2.0' is not a literal"),
        ("p cnf 4 1\n1 2 3\n", "line 2: the last constraint has no closing 0"),
        ("p cnf 4 2\n1 2 3 0\n", "line 2: the file ends after 1 of the header's 2"),
        ("p cnf 4 1\n1 2 3 0\n1 2 4 0\n", "line 3: there are more constraints"),
        ("p cnf 4 2\n1 2 3 0\n0\n", "line 3: constraint 2 is empty"),
        (CLEAN + "%\n0\n1 2 3 0\n", "line 6: '1 2 3 0' follows the closing %"),
        (b"\x1f\x8b\x08\xff\xfe", "gzip cannot unpack it"),
    ],
)
def test_malformed_files_name_the_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
