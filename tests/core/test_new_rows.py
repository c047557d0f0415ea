"""A fit knows its table: new rows go by name, with the training data's levels."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import mlr_core as mlr

RNG = np.random.default_rng(0)
FIELDS = pd.DataFrame(
    {
        "rain": RNG.normal(60, 10, 150).round(1),
        "soil": RNG.choice(["clay", "loam", "sand"], 150),
        "region": RNG.integers(1, 5, 150),
        "crop": RNG.choice(["barley", "maize", "rye"], 150),
    }
)
OPTIONS = {"features": ["rain", "soil", "region"], "label": "crop", "categories": ["region"]}
RUN = mlr.fit(mlr.read_dataset(FIELDS, **OPTIONS))
DUMMIES = (
    pd.get_dummies(FIELDS.iloc[:, :3], columns=["soil", "region"], drop_first=True, prefix_sep="=") * 1.0
)
ORACLE = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(DUMMIES, FIELDS["crop"])


def as_file(frame, title=""):
    return io.BytesIO(f"{title}{frame.to_csv(index=False, sep=';', decimal=',')}".encode())


@pytest.mark.parametrize("soils", [["clay", "loam", "sand"], ["loam", "sand"], ["sand"]])
def test_any_order_of_columns_and_any_of_the_levels_give_scikit_learns_probabilities(soils):
    rows = FIELDS[FIELDS["soil"].isin(soils)].iloc[:, ::-1]
    wanted = ORACLE.predict_proba(DUMMIES.loc[rows.index])
    shouted = rows.rename(columns=str.upper).assign(SOIL=rows["soil"].str.title())
    read = mlr.read_dataset(as_file(rows), features=["region", "soil", "rain"], label="crop")
    coded = DUMMIES.loc[rows.index]
    for given in (rows, shouted, read, as_file(rows.iloc[:, 1:], "Spring\n"), coded, coded.to_numpy()):
        assert RUN.predict_proba(given) == pytest.approx(wanted, abs=1e-6)
    assert RUN.classify(rows).tolist() == ORACLE.predict(coded).tolist()
    counts = pd.crosstab(rows["crop"], pd.Categorical(ORACLE.predict(coded), ORACLE.classes_), dropna=False)
    for given in (rows, shouted, read, as_file(rows)):
        assert RUN.confusion(data=given).tolist() == counts.to_numpy().tolist()
    assert RUN.confusion(read).sum() == len(rows)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.drop(columns="soil"), "no column “soil”"),
        (lambda rows: rows.assign(soil="silt"), "“soil” is “silt”, and training had only “clay”"),
        (lambda rows: rows.assign(region=7), "“region” is “7”"),
        (lambda rows: rows.assign(rain=[1.5, None, 2.5]), "“rain” is missing"),
        (lambda rows: rows.assign(rain=["1", "wet", "2"]), "“rain” is “wet”"),
        (lambda rows: rows.drop(columns="crop"), "no column “crop”"),
        (lambda rows: rows.assign(crop="rice"), "not trained on class “rice”"),
    ],
)
def test_what_does_not_fit_is_named(change, message):
    for given in (rows := change(FIELDS.head(3)), as_file(rows)):
        with pytest.raises(mlr.DataError, match=message):
            RUN.confusion(data=given)


def test_rows_that_share_no_name_go_by_position():
    X, y = FIELDS[["rain", "region"]], FIELDS["crop"]
    run = mlr.fit(mlr.Dataset(X, y))
    wanted = run.predict(X.to_numpy()).tolist()
    for given in (X.set_axis(["a", "b"], axis=1), mlr.Dataset(X.to_numpy(), y), X.iloc[:, ::-1]):
        assert run.predict(given).tolist() == wanted
    assert run.confusion(data=FIELDS[["crop", "region", "rain"]]).tolist() == run.confusion().tolist()


def test_what_pandas_knows_and_an_array_forgets_is_said():
    with pytest.warns(UserWarning, match="different orders"):
        mlr.Dataset(FIELDS[["rain"]].sort_values("rain"), FIELDS["crop"])
    with pytest.raises(mlr.DataError, match="Row 1 of X holds a value that is missing"):
        mlr.Dataset(pd.DataFrame({"sown": pd.to_datetime(["2021-03-19", None])}), ["a", "b"])
    order = ["rye", "barley", "maize"]
    labels = pd.Categorical(FIELDS["crop"], order)
    assert "declares the order “rye”" in mlr.Dataset(FIELDS[["rain"]], labels).notes[0]
    ordered = mlr.Dataset(FIELDS[["rain"]], labels, classes=order)
    assert ordered.y.tolist() == labels.codes.tolist() and not ordered.notes
    with pytest.raises(mlr.DataError, match="name each class"):
        mlr.Dataset(FIELDS[["rain"]], labels, classes=order[:2])
