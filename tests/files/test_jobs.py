import pytest

from smolmix.files.jobs import Job, run_job

LINES = [f"line {number}" for number in range(9000)]


@pytest.fixture
def interrupted(tmp_path):
    """A run that was stopped in its second block, halfway through writing a result."""
    source, target = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_text("\n".join(LINES))
    target.write_text("an earlier result")

    def convert(texts):
        if texts[0] != LINES[0]:
            raise KeyboardInterrupt
        return [[text.upper()] for text in texts]

    with pytest.raises(KeyboardInterrupt):
        run_job(Job(convert, {"loud": str}, "one"), source, target)
    with (tmp_path / ".out.txt.progress").open("a") as journal:
        journal.write('["LI')
    assert target.read_text() == "an earlier result"
    return source, target


@pytest.mark.parametrize(("settings", "resumes"), [("one", True), ("another", False)])
def test_a_run_resumes_only_the_same_job(interrupted, tmp_path, settings, resumes):
    source, target = interrupted
    converted = []
    run_job(
        Job(lambda texts: converted.extend(texts) or [[t.upper()] for t in texts], {"loud": str}, settings),
        source,
        target,
    )
    assert target.read_text() == source.read_text().upper()
    assert (len(converted) < len(LINES)) == resumes
    assert set(tmp_path.iterdir()) == {source, target}


def test_a_changed_input_starts_afresh(interrupted):
    source, target = interrupted
    source.write_text("new")
    run_job(Job(lambda texts: [[text.upper()] for text in texts], {"loud": str}, "one"), source, target)
    assert target.read_text() == "NEW"
