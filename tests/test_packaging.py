"""What a wheel carries, and the lock of the environment."""

import re
import shutil
import subprocess
import tarfile
import zipfile

import pytest
import yaml
from packaging.specifiers import SpecifierSet

from annovec.io.files import PROJECT

STRAYS = ["notebooks/news.csv", "notebooks/mine.ipynb", "notebooks/profiles/mine.yml", "data/entities/a.tsv", "a.csv"]


@pytest.mark.skipif(not (PROJECT / ".git").exists(), reason="needs a git checkout")
def test_a_wheel_has_the_project_s_files_and_none_of_a_user_s(tmp_path, monkeypatch):
    build = pytest.importorskip("hatchling.build")
    ours = subprocess.check_output(["git", "ls-files", "lib", "notebooks", "data"], cwd=PROJECT, text=True).split()
    for name in [*ours, "pyproject.toml", "README.md"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROJECT / name, tmp_path / name)
    for name in STRAYS:
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile(build.build_wheel(".")) as wheel, tarfile.open(build.build_sdist(".")) as source:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        assert packed == {name[4:] if name.startswith("lib/") else f"annovec/_project/{name}" for name in ours}
        sent = {name.partition("/")[2] for name in source.getnames()}
        assert sent >= set(ours) and sent.isdisjoint(STRAYS)


def requirements(path):
    *conda, pip = yaml.safe_load(path.read_text())["dependencies"]
    return dict(re.fullmatch(r"([\w.-]+)(.*)", line.lower()).groups() for line in [*conda, *pip["pip"]])


@pytest.mark.parametrize("path", sorted(PROJECT.glob("locks/*.yml")), ids=lambda path: path.stem)
def test_the_lock_meets_environment_yml_and_names_no_host(path):
    locked = requirements(path)
    for name, wanted in requirements(PROJECT / "environment.yml").items():
        assert locked[name].lstrip("=").partition("=")[0] in SpecifierSet(re.sub(r"^=(.*)", r"==\1.*", wanted)), name
    assert "://" not in path.read_text()
