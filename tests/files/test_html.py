import pytest
from hypothesis import given
from hypothesis import strategies as st

from smolmix.files.html import translate_html

ENGLISH = {
    "lal gaadi bhejo": "Send the red car.",
    "gaadi": "Car",
    "mat bhejo": "Don't send.",
    "mat": "Mat",
    " bhejo": " Send",
    "a < b": "<script>",
}


def translated(page):
    return translate_html(page, lambda texts: [ENGLISH.get(text, text) for text in texts])


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "<P class=x>lal\n <a href='?a&b'><b>gaadi</b></a> bhejo</P>",
            "<P class=x>Send the red <a href='?a&b'><b>car</b></a>.</P>",
        ),
        ("<b>mat</b> bhejo", "<b>Mat</b> Send"),
        ("<p>a &lt; b<br>gaadi", "<p>&lt;script&gt;<br>Car"),
        ("<div translate=no><div>gaadi</div>gaadi</div>gaadi", "<div translate=no><div>gaadi</div>gaadi</div>Car"),
        ("<script>gaadi</script><code>gaadi</code><!--gaadi--><img alt=gaadi>", None),
        ("<p>Fine&nbsp;&amp;\r\n  good</p>", None),
    ],
)
def test_only_the_text_changes(page, expected):
    assert translated(page) == (expected or page)


@given(st.lists(st.sampled_from(["<p>", "</p>", "<b>", "</b>", "<i>", "</i>", "<br/>", "<!-- c -->", "x", " y", "\n"])))
def test_every_tag_stays_in_its_order(parts):
    page = "".join(parts)
    result = translate_html(page, lambda texts: [text.upper() for text in texts])
    assert "".join(result.split()) == "".join(page.replace("x", "X").replace("y", "Y").split())
