"""A fit knows its table: new rows go by name, with the training data's levels."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score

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


def test_whatever_has_names_goes_by_them():
    rows = FIELDS.iloc[:3, 2::-1]
    wanted = ORACLE.predict_proba(DUMMIES[:3])
    forms = [rows.to_dict("list"), rows.to_dict("records"), rows.to_records(index=False), pa.table(rows)]
    for given in (*forms, rows.set_index("soil"), DUMMIES[:3].iloc[:, ::-1]):
        assert RUN.predict_proba(given) == pytest.approx(wanted, abs=1e-6)
    for given in (rows.iloc[0], rows.iloc[0].to_dict()):
        assert RUN.predict_proba(given) == pytest.approx(wanted[:1], abs=1e-6)


def test_rows_go_by_position_only_where_one_side_has_no_names():
    X, y = FIELDS[["rain", "region"]], FIELDS["crop"]
    named, bare = mlr.fit(mlr.Dataset(X, y)), mlr.fit(mlr.Dataset(X.to_numpy(), y))
    wanted = named.predict(X.to_numpy()).tolist()
    for given in (pd.DataFrame(X.to_numpy()), mlr.Dataset(X.to_numpy(), y), X.iloc[:, ::-1]):
        assert named.predict(given).tolist() == wanted
    assert bare.predict(X).tolist() == bare.predict(as_file(X)).tolist() == wanted
    assert named.confusion(data=FIELDS[["crop", "region", "rain"]]).tolist() == named.confusion().tolist()
    renamed = X.set_axis(["distance", "years"], axis=1)
    for given in (renamed, as_file(renamed), mlr.Dataset(renamed, y), renamed.iloc[0]):
        with pytest.raises(
            mlr.DataError, match=r"no column “rain”, “region”\. They have “distance”, “years”"
        ):
            named.predict(given)
    for run, given, message in [
        (named, b"60,2\n", "no header"),
        (named, b"rain,region,rain\n1,2,3\n", "two columns called “rain”"),
        (bare, b"id,a,b\n1,2,3\n", "have 3 columns, and the fit has 2"),
    ]:
        with pytest.raises(mlr.DataError, match=message):
            run.predict(io.BytesIO(given))


@pytest.mark.parametrize(
    ("labels", "has_positions"),
    [((1, 2, 3), False), ((0, 1, 2), True), ((-1, 1), False), ((False, True), True), (("a", "b"), True)],
)
def test_labels_come_back_as_they_went_in(labels, has_positions):
    y = np.array(labels)[np.arange(30) * len(labels) // 30]
    frame = pd.DataFrame({"x": np.arange(30) / 3, "class": y})
    for data in (mlr.Dataset(frame[["x"]], y), mlr.read_dataset(frame), mlr.read_dataset(as_file(frame))):
        run = mlr.fit(mlr.split(data, 0)[0], l2=0.01)
        assert run.classify(frame).dtype.kind == y.dtype.kind and accuracy_score(y, run.classify(frame)) == 1
        if has_positions:
            assert run.predict(frame).tolist() == data.y.tolist()
        else:
            with pytest.raises(mlr.DataError, match="Use classify"):
                run.predict(frame)


def test_labels_that_were_text_stay_text():
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "class": list("1122")})
    for data in (mlr.read_dataset(frame), mlr.Dataset(frame[["x"]], frame["class"])):
        assert mlr.fit(data, l2=1).classify(frame).tolist() == list("1122")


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
