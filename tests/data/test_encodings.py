import pytest
from openpyxl import Workbook

from emp_core import InputError
from emp_core.data.loading import attempt
from tests.data.files import notes, read, written

GRAPHML = '<?xml version="1.0" encoding="{}"?><graphml><graph><node id="{}"/></graph></graphml>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("start", ["", "% charset=windows-1252\n", "# made up\n"])
@pytest.mark.parametrize("names", [["Müller", "O’Neil"], ["São Paulo", "é"], ["Ærø", "€"]])
def test_encodings_that_need_no_option(encoding, start, names):
    data = read(f"{start}{','.join(names)}\n".encode(encoding))
    assert data[0].nodes == names
    assert ("set the encoding" in notes(data)) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_xml_that_was_saved_again_with_its_old_declaration(encoding):
    assert read(GRAPHML.format("UTF-8", "Zoë").encode(encoding), "a.graphml")[0].nodes == ["Zoë"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Москва", "Новгород", "Пермь"]),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"]),
        ("cp1254", ["İzmir", "Muğla", "Eskişehir"]),
        ("cp932", ["東京", "大阪", "さいたま"]),
        ("cp949", ["서울", "부산", "인천"]),
    ],
)
def test_other_code_pages_are_detected_and_noted(encoding, names):
    data = read("from,to\n{0},{1}\n{1},{2}\n".format(*names).encode(encoding))
    assert data[0].nodes == names
    assert "set the encoding" in notes(data)


def test_the_first_accent_may_come_late():
    assert read(("from,to\n" + "a,b\n" * 60_000 + "Zoë,b\n").encode())[0].nodes[-1] == "Zoë"


@pytest.mark.parametrize(
    ("declared", "name"), [("ISO-8859-2", "Plzeň"), ("windows-1251", "Москва"), ("Shift_JIS", "東京")]
)
def test_xml_is_read_in_the_code_page_that_it_declares_unless_it_is_unicode(declared, name):
    for encoding in (declared, "utf-8"):
        data = read(GRAPHML.format(declared, name).encode(encoding), "a.graphml")
        assert data[0].nodes == [name]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le", "latin-1", "cp932"])
def test_any_of_pythons_encodings_can_be_given(encoding):
    assert read("from,to\n±,b\n".encode(encoding), encoding=encoding)[0].nodes == ["±", "b"]


def test_a_wrong_encoding_is_refused():
    with pytest.raises(InputError, match="not utf-8 text"):
        read("Zoë,b\n".encode("cp1252"), encoding="utf-8")


def test_a_sheet_has_no_encoding_and_no_separator():
    book = Workbook()
    book.active.append(["Zoë, from, to", "Bo; Cy"])
    outcome = attempt(("a.xlsx", written(book.save)), encoding="cp1251")
    assert outcome.data[0].nodes == ["Zoë, from, to", "Bo; Cy"]
    assert outcome.readings[0].describe() == "a.xlsx: Edge list (Excel sheet, no header)"
