# Sourced by a step: installs GDAL's and scikit-image's wheels once, and defines `checked`.
[[ -d .tools/gis ]] || python3 -m venv .tools/gis
export PATH=$PWD/.tools/gis/bin:$PATH PYTHONDONTWRITEBYTECODE=1 RUFF_NO_CACHE=true
pip install --quiet --disable-pip-version-check -r .ci/gis/requirements.txt

# checked FILE... lints and type-checks Python.
checked() {
  ruff check --quiet --config .ci/gis/pyproject.toml "$@"
  ruff format --quiet --check --config .ci/gis/pyproject.toml "$@"
  mypy --config-file .ci/gis/pyproject.toml --cache-dir .tools/gis/mypy "$@"
}
