# shellcheck shell=bash
# Installs what the test scripts need.

# Installs a Debian package, unless its program is there.
from_debian() {
  local program=$1 package=$2
  command -v "$program" >/dev/null && return
  if ! command -v apt-get >/dev/null; then
    echo "These tests need $program. Install it, and run this again." >&2
    exit 2
  fi
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  [[ $EUID == 0 ]] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install --yes --no-install-recommends "$package"
}

# Puts a conda-forge package on PATH, under a folder's name, and installs it the first time.
from_conda() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/docket-ci/tools/$1 package=$2
  if [[ ! -x $prefix/bin/$1 ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "These tests need $package, or micromamba. Install it, and run this again." >&2
      exit 2
    fi
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$package"
  fi
  PATH=$prefix/bin:$PATH
}

# Installs a folder's locked npm packages, unless they are there.
install_packages() {
  if ! command -v npm >/dev/null || ! node -e 'process.exit(+(parseInt(process.versions.node) < 20))'; then
    from_conda node 'nodejs>=22'
  fi
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || (cd "$1" && npm ci)
}

# Puts the programs of a requirements file on PATH, and installs them when it has changed.
from_pypi() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/docket-ci/tools/python
  if ! cmp -s "$1" "$prefix/requirements.txt"; then
    python3 -m venv --clear "$prefix"
    "$prefix/bin/pip" install --quiet --disable-pip-version-check --requirement "$1"
    cp "$1" "$prefix/requirements.txt"
  fi
  PATH=$prefix/bin:$PATH
}
