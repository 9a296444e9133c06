import csv
import json
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart
from openpyxl.styles import Font

from smolmix import InputError, translate
from smolmix.files.jobs import Job, run_job
from smolmix.files.records import read_documents, read_records
from smolmix.files.translating import translate_file

SHOUT = Job(lambda texts: [[text.upper()] for text in texts], {"loud": str})
CLEAN = [{"id": "1", "message": "kal, aana"}, {"id": "2", "message": "दो\nline"}]


def shouted(tmp_path, name, content, column="message"):
    (source := tmp_path / name).write_bytes(content.encode())
    run_job(SHOUT, source, target := tmp_path / f"out{source.suffix}", column)
    return target.read_bytes().decode()


@pytest.mark.parametrize(
    "content",
    [
        'id,message\n1,"kal, aana"\n2,"दो\nline"',
        '\ufeffid;message\r\n1;kal, aana\r\n;\r\n\r\n2;"दो\nline"\r\n',
        'sep=;\nTickets, March;\n\nid; Message \n1;kal, aana\n2;"दो\nline";;\n',
        'id\tmessage\r1\tkal, aana\r2\t"दो\nline"\r',
    ],
)
def test_a_csv_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    (path := tmp_path / "in.csv").write_bytes(content.encode())
    assert list(read_records(path, ["id", "message"])) == CLEAN


def test_a_csv_is_kept_byte_for_byte(tmp_path):
    content = '\ufeffMarch\r\nid;message;loud\r\n"007";a;x\r\n\r\n8;"b;""c"""\r\n'
    expected = '\ufeffMarch\r\nid;message;loud;loud_2\r\n"007";a;x;A\r\n\r\n8;"b;""c""";;"B;""C"""\r\n'
    assert shouted(tmp_path, "in.csv", content) == expected


def test_a_tsv_may_have_bare_quotation_marks(tmp_path):
    assert (
        shouted(tmp_path, "in.tsv", 'id\tmessage\n1\t"a" b\n2\t"c\n')
        == 'id\tmessage\tloud\n1\t"a" b\t"A" B\n2\t"c\t"C\n'
    )


@given(st.lists(st.text('ab ,;"\n\tक', min_size=1).filter(str.strip), max_size=5))
def test_any_csv_keeps_its_cells(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("csv") / "in.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["id", "message"], *enumerate(texts)])
    run_job(SHOUT, path, path)
    with path.open(newline="", encoding="utf-8") as file:
        assert [(row[1], row[2].strip()) for row in list(csv.reader(file))[1:]] == [
            (t, t.upper().strip()) for t in texts
        ]


def test_json_lines_keep_their_digits_and_their_gaps(tmp_path):
    content = '{"n":1.10,"message":"a"}\r\n\n{ }\n{"message": null}'
    assert (
        shouted(tmp_path, "in.jsonl", content)
        == '{"n":1.10,"message":"a", "loud": "A"}\r\n\n{ "loud": ""}\n{"message": null, "loud": ""}'
    )


def test_parquet_keeps_its_types(tmp_path):
    table = pa.table({"message": ["a", None], "at": pa.array([1, 2], pa.timestamp("ms")), "tags": [[1], []]})
    pq.write_table(table, path := tmp_path / "in.parquet")
    run_job(SHOUT, path, path)
    assert pq.read_table(path).to_pydict() == table.append_column("loud", [["A", ""]]).to_pydict()


def test_a_workbook_keeps_its_styles_formulas_charts_and_other_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Tickets")
    for row in (["March"], [], ["at", "message", "sum"], [datetime(2025, 1, 2), "a<b", "=1+1"], [], [None, "=c"]):
        sheet.append(row)
    sheet["B6"].data_type, sheet["B3"].font = "s", Font(bold=True)
    sheet.add_chart(BarChart())
    book.save(source := tmp_path / "in.xlsx")
    run_job(SHOUT, source, target := tmp_path / "out.xlsx", "message")
    result = openpyxl.load_workbook(target)["Tickets"]
    assert [cell.value for cell in result["D"]] == [None, None, "loud", "A<B", None, "=C"]
    assert (result["D6"].data_type, result["C4"].value, result["B3"].font.bold) == ("s", "=1+1", True)
    with ZipFile(source) as before, ZipFile(target) as after:
        assert [name for name in before.namelist() if before.read(name) != after.read(name)] == [
            "xl/worksheets/sheet2.xml"
        ]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"])
def test_any_format_can_be_written_from_another(tmp_path, suffix):
    (source := tmp_path / "in.ndjson").write_text("\n".join(map(json.dumps, CLEAN)))
    run_job(SHOUT, source, target := tmp_path / f"out{suffix}")
    assert list(read_records(target, ["message"])) == [row | {"loud": row["message"].upper()} for row in CLEAN]


def test_a_formula_stays_text(tmp_path):
    assert shouted(tmp_path, "in.csv", "message\n=a1\n@b\n-5\n") == "message,loud\n=a1,'=A1\n@b,'@B\n-5,-5\n"
    run_job(SHOUT, tmp_path / "in.csv", tmp_path / "out.xlsx")
    assert [cell.data_type for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]] == ["s", "s"]


@pytest.mark.parametrize(
    "chat",
    [
        "1/2/25, 9:15\u202fpm - Calls are encrypted.\n1/2/25, 9:16\u202fpm - Kamal ji: {}\n{}\n"
        "1/2/25, 9:17\u202fpm - Asha: <Media omitted>\n",
        "[01/02/2025, 21:15:02] Kamal ji: {}\r\n{}\r\n\u200e[01/02/2025, 21:16:00] Asha: \u200eimage omitted\r\n",
        "1/2/25, 9:15 p. m. - Sol: {}\n{}\n",
    ],
)
def test_only_the_messages_of_a_chat_change(tmp_path, chat):
    assert shouted(tmp_path, "chat.txt", chat.format("kal: aana", "ok"), None) == chat.format("KAL: AANA", "OK")


def test_a_table_gains_the_translation_its_label_and_its_confidence(tmp_path):
    (path := tmp_path / "in.csv").write_text("id,message\n1,kal aana\n")
    translate_file(path, path)
    expected = translate("kal aana", details=True)
    [row] = read_records(path, [])
    assert (row["english"], row["label"], float(row["confidence"])) == (
        expected.text,
        expected.label,
        expected.confidence,
    )


def test_documents_keep_a_column_whose_name_is_taken(tmp_path):
    (path := tmp_path / "in.csv").write_text("body,text\nkal,note\n,empty\n")
    assert list(read_documents(path, "body")) == [{"id": f"{path}:1", "text": "kal", "text_2": "note"}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"id,body\n1,x\n", "no column 'message'. Its columns are: id, body"),
        ("a.csv", b"id,message\n1,x\n2,ma\xf1ana\n", "line 3 is not UTF-8"),
        ("a.csv", "id,message\n".encode("utf-16"), "not UTF-8"),
        ("a.csv", b"id,message\n1,kal, aana\n", "line 2, has 3 cells"),
        ("a.csv", b'id,message\n1,"kal\n2,aaj\n', "line 2, has a stray or unclosed"),
        ("a.csv", b"", "columns are: none"),
        ("a.jsonl", b'{"message": "x"}\n[1]\n', "line 2, is not a JSON object"),
        ("a.xlsx", b"not a zip", "not an xlsx"),
        ("a.parquet", b"nonsense", "not a Parquet"),
        ("a.xls", b"", "not supported"),
    ],
)
def test_a_faulty_file_names_the_cause_and_writes_nothing(tmp_path, name, content, message):
    (source := tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        run_job(SHOUT, source, tmp_path / "out.csv", "message")
    assert list(tmp_path.iterdir()) == [source]
