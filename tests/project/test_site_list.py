import openpyxl
import pytest

from gleanery.errors import InputError
from gleanery.project.site_list import read_site_list

SITES = ["https://homes.example/", "https://shop.example/a,b;c", "https://xn--r8jz45g.example/"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("sites.txt", "homes.example\nhttps://shop.example/a,b;c\n例え.example"),
        ("sites", "# mine\n\n HOMES.example  # big\n- shop.example/a,b;c\n2. 例え.example\nhttps://homes.example\n"),
        ("sites.txt", 'name;URL\nHomes;homes.example\nShop;"shop.example/a,b;c"\n例え;例え.example\n'),
        ("sites.csv", "url\nhomes.example\nshop.example/a,b;c\n例え.example\n"),
        ("sites.CSV", 'Top, 3\n\nN;Web;Fee\nA;homes.example;1.5\n;;\nB;"shop.example/a,b;c";2.5\nC;例え.example;3.5'),
        ("sites.csv", 'sep=,\nShop.com, https://homes.example\nB.org, "shop.example/a,b;c"\nC.net, 例え.example\n'),
        ("sites.tsv", "logo\tUrl \na.png\thomes.example\nb.png\tshop.example/a,b;c\nc.png\t例え.example\n"),
    ],
)  # fmt: skip
def test_a_list_as_people_save_it(tmp_path, name, text, encoding):
    (tmp_path / name).write_text(text, encoding, newline="\r\n")
    assert read_site_list(tmp_path / name, pytest.fail) == SITES


def test_a_workbook_with_a_cover_and_a_title(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in [["Our sites"], [], ["No.", "サイト"], *enumerate(SITES, 1)]:
        sheet.append(row)
    book.save(tmp_path / "sites.xlsx")
    assert read_site_list(tmp_path / "sites.xlsx", pytest.fail) == SITES


def test_a_bad_line_is_reported_and_the_rest_are_taken(tmp_path):
    (tmp_path / "s.txt").write_text("htp://a.example\nhomes.example\nlater\nhttps://ann:secret@b.example\n")
    told = []
    assert read_site_list(tmp_path / "s.txt", told.append) == SITES[:1]
    assert [message.split("s.txt:")[1][0] for message in told] == ["1", "3", "4"]
    assert "secret" not in "".join(told)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("s.txt", b"\n# none\n", "no web address"),
        ("s.csv", b"a.example,b.example\nc.example,d.example", "columns 1 and 2 both hold addresses"),
        ("s.csv", b'url,name\na.example,"A\nb.example,B\n', "s.csv:2: a quotation mark"),
        ("s.xls", b"\xd0\xcf\x11\xe0\0\0", "old .xls form"),
        ("s.xlsx", b"PK\x03\x04\0\0", "damaged"),
    ],
)
def test_a_file_that_gives_no_list_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_site_list(tmp_path / name, pytest.fail)
