import numpy as np
import pandas as pd
from typer.testing import CliRunner

from engine.cli import app
from engine.core.errors import InputError
from tests.spatial.planted import long_table


def invoke(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def test_a_study_of_counts_alone_writes_the_spread_over_seeds(tmp_path):
    source, out = tmp_path / "park", tmp_path / "new" / "studies"
    source.mkdir()
    (source / "dataset.toml").write_text('country = "NZ"')
    counts = np.random.default_rng(0).poisson(500, (60, 3)) + 200 * (np.arange(60)[:, None] % 7 > 4)
    long_table(visitors=counts).to_csv(source / "visits.csv", index=False)

    result = invoke("study", "backbones", source, "--out", out, "--seeds", 2, "--epochs", 1)
    assert result.exit_code == 0 and "no coordinates" in result.stderr and not result.stdout
    assert (pd.read_csv(out / "backbones.csv").wape_sd > 0).all()


def test_a_study_never_writes_into_its_source(tmp_path):
    result = invoke("study", "ablation", tmp_path, "--out", tmp_path / "studies")
    assert isinstance(result.exception, InputError) and "never writes into" in str(result.exception)
    assert not list(tmp_path.iterdir())
