"""The table reader on a column of counts, and on a column of words."""

import io

import pytest
import statsmodels.api as sm

import mlr_core as mlr
from mlr_core.data.dataset import class_totals

GROUPED = "dose,Freq,cured\n1,3,yes\n1,37,no\n2,11,yes\n2,29,no\n3,0,yes\n3,2,no\n4,31,yes\n4,9,no\n"


def test_counts_are_read_split_and_give_statsmodels_errors():
    data = mlr.read_dataset(io.BytesIO(GROUPED.encode()), counts="freq")
    assert data.feature_names == ("dose",) and "“Freq” is 0: line 6" in data.notes[0]
    wanted = sm.GLM(data.y, sm.add_constant(data.X), sm.families.Binomial(), freq_weights=data.counts).fit()
    run = mlr.fit(data)
    assert run.coefficients()["yes"].tolist() == pytest.approx(wanted.params)
    assert run.standard_errors()["yes"].tolist() == pytest.approx(wanted.bse, rel=1e-4)
    assert [class_totals(part).tolist() for part in mlr.split(data)] == [[62, 36], [15, 9]]
    for cell, words in (("-3", "0 or more"), ("many", "Line 2 has “many”")):
        with pytest.raises(mlr.DataError, match=words):
            mlr.read_dataset(io.BytesIO(GROUPED.replace(",3,", f",{cell},").encode()), counts="Freq")
    assert (
        mlr.read_dataset(io.BytesIO(GROUPED.replace(",3,", ',"1,300",').encode()), counts=1).counts[0] == 1300
    )


def test_text_features_become_indicators_and_every_measurement_can_be_guessed():
    content = b"a,b,c,site,kind\n1,2,3,west,x\n2,5,4,east,y\n4,3,9,north,x\n5,1,1,NA,y\n6,2,2,east,y\n"
    data = mlr.read_dataset(io.BytesIO(content), features=["site", "a"])
    assert data.feature_names == ("site=north", "site=west", "a")
    assert data.X.tolist() == [[0, 1, 1], [0, 0, 2], [1, 0, 4], [0, 0, 6]]
    assert mlr.read_dataset(io.BytesIO(content), max_features=None).feature_names == ("a", "b", "c")
