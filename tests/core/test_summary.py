"""The statistics table, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import mlr_core as mlr
from mlr_core.training.analysis.inference import chi2_tail


def journeys(classes, rows=300):
    rng = np.random.default_rng(classes)
    frame = pd.DataFrame(
        {"km": rng.gamma(4, 3, rows), "weather": rng.choice(["<b>fog", "rain", "sun"], rows)}
    )
    pull = np.outer(frame["km"] / 9 + (frame["weather"] == "rain"), range(classes)) + rng.gumbel(
        size=(rows, classes)
    )
    return frame.assign(mode=(pull - 1.5 * np.arange(classes)).argmax(axis=1))


def fitted(frame, features=("km", "weather"), **options):
    return mlr.fit(mlr.read_dataset(frame, features=features, label="mode", **options), standardize=True)


@pytest.mark.parametrize("classes", [2, 4])
def test_it_equals_statsmodels(classes):
    frame = journeys(classes)
    summary = fitted(frame, reference={"weather": "sun"}).summary()
    X = sm.add_constant(pd.get_dummies(frame[["km", "weather"]]).iloc[:, :3] * 1.0)
    whole = sm.MNLogit(frame["mode"], X).fit(disp=0, tol=1e-12)
    limits = np.asarray(whole.conf_int()).reshape(-1, 2).T
    wanted = [
        *(part.to_numpy().T.ravel() for part in (whole.params, whole.bse, whole.tvalues, whole.pvalues)),
        *limits,
    ]
    assert pytest.approx(np.array(wanted), rel=1e-5) == summary.table.to_numpy().T
    assert summary.table.index[2] == ("1", "weather=<b>fog")
    fit = summary.log_likelihood, summary.null_log_likelihood, summary.aic, summary.bic, summary.mcfadden
    assert fit == pytest.approx((whole.llf, whole.llnull, whole.aic, whole.bic, whole.prsquared), rel=1e-6)
    for column, without in (("km", X.drop(columns="km")), ("weather", X.iloc[:, :2])):
        chi2 = 2 * (whole.llf - sm.MNLogit(frame["mode"], without).fit(disp=0).llf)
        df = (X.shape[1] - without.shape[1]) * (classes - 1)
        assert list(summary.tests.loc[column]) == pytest.approx([chi2, df, stats.chi2.sf(chi2, df)], rel=1e-5)
    assert "The baseline class is “0”. The reference level of “weather” is “sun”." in str(summary)
    assert "&lt;b&gt;fog" in summary._repr_html_() and "<b>fog" not in summary._repr_html_()


def test_counts_give_the_table_of_so_many_rows():
    frame = journeys(3).assign(km=lambda own: own["km"] // 5)
    wide = pd.crosstab([frame["km"], frame["weather"]], frame["mode"].map("m{}".format)).reset_index()
    counted = mlr.fit(mlr.read_dataset(wide, features=["km", "weather"], counts=["m0", "m1", "m2"])).summary(
        "m1"
    )
    single = fitted(frame).summary(1)
    assert counted.table.to_numpy() == pytest.approx(single.table.to_numpy(), rel=1e-5)
    assert (counted.bic, *counted.tests["p"]) == pytest.approx((single.bic, *single.tests["p"]), rel=1e-5)


@pytest.mark.parametrize("df", [1, 2, 3, 10, 55, 600])
def test_the_tail_of_chi_squared(df):
    values = [0, 1e-9, 0.3, df, 3 * df + 20, 1200]
    assert [chi2_tail(value, df) for value in values] == pytest.approx(
        stats.chi2.sf(values, df), rel=1e-9, abs=0
    )


def test_where_it_does_not_hold_the_cause_is_named_in_the_tables_own_terms():
    frame = journeys(3).assign(hour=np.arange(300) % 24, stops=np.arange(300) % 7, one=1, weight=1.5)
    sunless = frame[(frame["weather"] != "sun") | (frame["mode"] != 2)]
    for run, cause in (
        (
            fitted(frame.assign(both=frame["km"] + frame["stops"]), ["km", "hour", "stops", "both"]),
            "“both” follows from “km”, “stops”,",
        ),
        (fitted(frame, ["km", "one"]), "“one” is constant"),
        (fitted(sunless), "no row has both “weather” = “sun” and the class “2”"),
        (fitted(sunless, reference={"weather": "sun"}), "no row has both “weather” = “sun”"),
        (fitted(frame, counts="weight"), "weights with fractions"),
    ):
        with pytest.raises(mlr.DataError, match=cause):
            run.summary()
