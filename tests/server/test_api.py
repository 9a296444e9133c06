import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from libretranslatepy import LibreTranslateAPI

from smolmix import translate

HINDI, SPANISH = "mera order nahi aaya", "no ha llegado mi paquete"


def test_the_libretranslate_client_works(client):
    api = LibreTranslateAPI(str(client.base_url))
    assert api.translate(HINDI, "hi", "en") == api.translate(HINDI, "auto", "en") == translate(HINDI)
    assert api.detect(SPANISH)[0]["language"] == "es"
    assert {"code": "ta", "name": "Tamil", "targets": ["en", "bn"]} in api.languages()
    assert api.translate("Where is my order?", "en", "bn") == translate("Where is my order?", to="bn")


def test_an_array_gets_arrays(client):
    reply = client.post("/translate", json={"q": [HINDI, SPANISH, "订单"], "source": "auto", "alternatives": 2}).json()
    assert reply["translatedText"] == translate([HINDI, SPANISH, "订单"], beam=3)
    assert [(each["language"], each["confidence"] > 50) for each in reply["detectedLanguage"]] == [
        ("hi", True),
        ("es", True),
        ("en", False),
    ]
    assert list(map(len, reply["alternatives"])) == [2, 2, 0]


def test_a_glossary_is_obeyed_and_the_confidence_given(client):
    reply = client.post("/translate", json={"q": HINDI, "glossary": {"order": "purchase"}}).json()
    wanted = translate(HINDI, glossary={"order": "purchase"}, details=True)
    assert (reply["translatedText"], reply["confidence"]) == (wanted.text, wanted.confidence)


def test_html_keeps_its_markup(client):
    reply = client.post("/translate", data={"q": f"<p id=a>{HINDI}</p>", "source": "hi", "format": "html"})
    assert reply.json() == {"translatedText": f"<p id=a>{translate(HINDI)}</p>"}


def test_our_own_endpoints(client):
    assert client.post("/tag", json={"q": "Vamos al mall later"}).json()["switches"] == [2]
    assert client.post("/transliterate", data={"q": "mera naam", "target": "hi"}).json()["text"] == "मेरा नाम"
    hits = client.post("/search", data={"q": "money", "where": '{"amount": {">": 1000}}'}).json()["hits"]
    assert [hit["id"] for hit in hits] == ["battery"]
    assert "q" in str(client.get("/openapi.json").json()["paths"]["/translate"]["post"]["requestBody"])
    assert 'smolmix_requests_total{path="/tag",status="200"}' in client.get("/metrics").text


def test_a_file_comes_back_translated_under_a_safe_name(client):
    reply = client.post("/file", files={"file": ("../मेरी;file.txt", HINDI.encode())})
    assert reply.text == translate(HINDI)
    assert reply.headers["content-disposition"].endswith("%3Bfile.en.txt")


@pytest.mark.parametrize(
    ("path", "request_", "message"),
    [
        ("/translate", {"json": {}}, "q"),
        ("/translate", {"json": {"q": 5}}, "q"),
        ("/translate", {"json": {"q": "x", "target": "fr"}}, "fr"),
        ("/translate", {"json": {"q": "x", "source": "fr"}}, "fr"),
        ("/translate", {"data": {"q": "x", "alternatives": "many"}}, "alternatives"),
        ("/translate", {"json": {"q": ["x" * 3000] * 2}}, "5000 characters"),
        ("/translate", {"content": b"[1"}, "JSON"),
        ("/translate", {"content": b'{"q": "\\ud83d"}'}, "JSON"),
        ("/translate", {"content": b"x" * 70_000}, "bytes"),
        ("/translate", {"content": iter([b"x" * 70_000])}, "bytes"),
        ("/search", {"json": {"q": "x", "where": {"a": {"~": 1}}}}, "~"),
        ("/file", {"data": {"file": "x"}}, "uploaded"),
        ("/file", {"files": {"file": ("a.csv", b"a,b\n1,2\n")}}, "columns are: a, b"),
    ],
)
def test_a_bad_request_is_a_400_that_names_the_cause(client, path, request_, message):
    reply = client.post(path, **request_)
    assert reply.status_code == 400
    assert message in reply.json()["error"]


def test_another_site_cant_read_a_keyless_index(client):
    assert client.post("/search", json={"q": "x"}, headers={"Host": "example.org"}).status_code == 403
    assert "access-control-allow-origin" not in client.get("/health", headers={"Origin": "https://example.org"}).headers


def test_concurrent_requests_each_get_their_own_answer(client):
    texts = [f"order {number} nahi aaya" for number in range(48)]
    with ThreadPoolExecutor(16) as pool:
        replies = pool.map(lambda text: client.post("/translate", json={"q": text}).json()["translatedText"], texts)
    assert list(replies) == translate(texts)


def test_keys_overload_shutdown_and_silence(serving):
    with serving("--queue-limit", 1, keys="first, second") as (client, process), ThreadPoolExecutor(1) as pool:
        assert client.post("/translate", json={"q": HINDI, "api_key": "third"}).status_code == 403
        assert client.post(f"/translate?q={HINDI}", headers={"Authorization": "Bearer first"}).status_code == 200

        long = pool.submit(client.post, "/translate", json={"q": [HINDI] * 3000, "api_key": "second"})
        while "in_flight 1" not in client.get("/metrics").text and not long.done():
            time.sleep(0.01)
        assert client.post("/translate", json={"q": HINDI, "api_key": "first"}).status_code == 429
        process.send_signal(signal.SIGTERM)
        assert long.result().json()["translatedText"] == [translate(HINDI)] * 3000
        assert "nahi" not in process.communicate()[0]
