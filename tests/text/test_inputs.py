import pandas as pd
import polars as pl
import pytest

import smolmix


@pytest.mark.parametrize("dtype", [object, "string"])
def test_a_pandas_column_keeps_its_index_and_its_gaps(dtype):
    frame = pd.DataFrame({"message": pd.Series(["payment nahi hua", None, "Fine."], [7, 3, 5], dtype)})
    frame["english"] = smolmix.translate(frame["message"])
    assert frame["english"].dropna().to_dict() == {7: smolmix.translate("payment nahi hua"), 5: "Fine."}


@pytest.mark.parametrize("values", [["Fine.", None], [None], []])
def test_a_polars_column_comes_back_as_one(values):
    frame = pl.DataFrame({"message": values}, {"message": pl.String})
    assert frame.with_columns(english=smolmix.translate(frame["message"]))["english"].to_list() == values


@pytest.mark.parametrize("wrong", [5, None, b"kal", {"a": "kal"}, ["kal", 5], pd.DataFrame({"a": ["kal"]})])
def test_what_is_not_text_is_refused(wrong):
    with pytest.raises(smolmix.InputError, match="string"):
        smolmix.translate(wrong)
