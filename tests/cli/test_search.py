import json


def test_a_file_is_indexed_searched_and_routed(smolmix_cli, tmp_path):
    index, file = tmp_path / "t.idx", tmp_path / "t.csv"
    file.write_text(
        "id,message,queue,amount\n1,parcel abhi tak nahi aaya,shipping,90\n2,paise do baar kat gaye,billing,500\n"
    )
    assert "2 added" in smolmix_cli("index", index, file).stderr
    assert "0 added" in smolmix_cli("index", index, file).stderr
    assert smolmix_cli("search", index, "my package is late").stdout.startswith("1 (")
    hits = smolmix_cli("search", index, "my package is late", "--where", "amount>100", "--json").stdout
    assert json.loads(hits)["metadata"] == {"queue": "billing", "amount": "500"}
    assert smolmix_cli("route", index, "--field", "queue", "no ha llegado mi paquete").stdout.startswith("shipping\t")
    assert "1 deleted, 1 in the index" in smolmix_cli("index", index, "--delete", 2).stderr


def test_a_repeated_id_stops_the_run_before_anything_is_added(smolmix_cli, tmp_path):
    (file := tmp_path / "t.csv").write_text("id,text\n1,kal\n1,aaj\n")
    assert "record 2: its id is '1' again" in smolmix_cli("index", tmp_path / "t.idx", file).stderr
    assert not (tmp_path / "t.idx").exists()


def test_an_audit_without_queries_says_that_it_flatters(smolmix_cli, tickets_index):
    report = smolmix_cli("audit", tickets_index.store.folder).stdout
    assert all(part in report for part in ("flatter", "native script", "Tokens for a word"))


def test_clusters_are_listed_with_their_languages(smolmix_cli, tickets_index):
    lines = smolmix_cli("cluster", tickets_index.store.folder, "-k", 2).stdout.splitlines()
    assert [int(line.split()[0]) > 0 and line.endswith("%") for line in lines] == [True, True]
