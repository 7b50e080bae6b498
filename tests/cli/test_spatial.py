import io

import pandas as pd
import pytest
from typer.testing import CliRunner

from engine.cli.spatial import commands
from engine.core.errors import InputError
from engine.inputs.folder import write_folder
from tests.spatial.planted import planted


@pytest.fixture
def spatial(tmp_path):
    def run(region, *options):
        write_folder(region, tmp_path / "region")
        arguments = [str(tmp_path / "region"), "--out", "-", *options]
        result = CliRunner().invoke(commands, arguments, catch_exceptions=False)
        return pd.read_csv(io.StringIO(result.stdout), index_col="term"), result.stderr

    return run


def test_the_default_is_a_durbin_model_with_its_findings_in_words(spatial):
    table, messages = spatial(planted(rho=0.4, theta=-0.2, shock=0.3))
    assert list(table.columns) == ["estimate", "std_error", "p_value"]
    assert table.estimate.to_dict() == pytest.approx({"price": 0.3, "W_price": -0.2, "rho": 0.4}, abs=0.06)
    assert "SDM on 12 spots × 400 days" in messages and "more visitors" in messages


def test_small_coefficients_keep_their_digits(spatial):
    region = planted()
    region.drivers["price"] *= 1e6
    assert spatial(region)[0].estimate["price"] == pytest.approx(3e-7, rel=0.05)


def test_an_error_model_writes_lambda(spatial):
    table, _ = spatial(planted(lam=0.5), "--kind", "SEM", "--weights", "voronoi")
    assert list(table.index) == ["price", "lambda"]


def test_auto_shows_the_tests_that_chose(spatial):
    assert "robust error" in spatial(planted(lam=0.5), "--kind", "auto")[1]


def test_two_spots_are_too_few(spatial):
    with pytest.raises(InputError, match="Too few spots"):
        spatial(planted(2))
