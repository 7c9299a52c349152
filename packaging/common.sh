# What the .deb and the archive share. Sourced by bash scripts.
# shellcheck shell=bash

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=$(mkdir -p "${CARGO_TARGET_DIR:-$checkout/target}" && cd "$_" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Nothing in a package may depend on who builds it, or when.
umask 022
export LC_ALL=C TZ=UTC
# Kept from Cargo, which would build the TLS library again for each new value.
epoch=${SOURCE_DATE_EPOCH:-$(git -C "$checkout" log -1 --format=%ct)}

# needs PROGRAM WHERE-TO-GET-IT
needs() {
  command -v "$1" >/dev/null || { echo "$0 needs $1: $2" >&2; exit 2; }
}

# Builds docket, and sets `version` and `output`: the folder named by the argument, if there is one.
build() {
  output=$(mkdir -p -- "${1:-$target/packages}" && cd "$_" && pwd)
  (cd "$checkout" && CARGO_TARGET_DIR=$target cargo build --locked --release --bins)
  version=$("$target/release/docket" --version | cut -d' ' -f2)
}

# Lays out what every package holds, under a prefix such as /usr.
stage() {
  local prefix=$1 share=$1/share
  mkdir -p "$prefix/bin" "$share"/{doc/docket/docs,bash-completion/completions} \
    "$share"/{zsh/site-functions,fish/vendor_completions.d}
  install -m 755 "$target"/release/{docket,docketd} "$prefix/bin"

  SOURCE_DATE_EPOCH=$epoch "$prefix/bin/docket" manual --man "$share/man/man1"
  "$prefix/bin/docket" completions bash >"$share/bash-completion/completions/docket"
  "$prefix/bin/docket" completions zsh >"$share/zsh/site-functions/_docket"
  "$prefix/bin/docket" completions fish >"$share/fish/vendor_completions.d/docket.fish"

  install -m 644 "$checkout"/{README.md,LICENSE-MIT,LICENSE-APACHE} "$share/doc/docket"
  install -m 644 "$checkout"/docs/*.* "$share/doc/docket/docs"
  mkdir -p "$share/doc/docket/packaging/github-actions"
  install -m 644 "$checkout"/packaging/github-actions/*.yml "$share/doc/docket/packaging/github-actions"
  notices >"$share/doc/docket/THIRD-PARTY"
}

# The licences of the crates that are compiled in, each text once.
notices() {
  local name number licence file sum first
  echo "docket is built with these Rust crates, under these licences."
  mkdir -p "$scratch/seen"
  (cd "$checkout" && cargo tree --locked --package docket --edges normal,no-proc-macro \
    --prefix none --format '{p} {l}') | sed 's/ (\*)$//' | grep -v '^docket[ -]' | sort -u |
    while read -r name number licence; do
      printf '\n==== %s %s: %s\n' "$name" "$number" "$licence"
      for file in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${number#v}"/*; do
        case ${file##*/} in LICEN[CS]E* | licen[cs]e* | COPYING* | COPYRIGHT* | NOTICE*) ;; *) continue ;; esac
        [ -f "$file" ] || continue
        sum=$(cksum <"$file")
        if read -r first 2>/dev/null <"$scratch/seen/$sum"; then
          echo "---- ${file##*/}: the same as $first"
        else
          echo "${file##*/} of $name" >"$scratch/seen/$sum"
          echo "---- ${file##*/}" && cat "$file"
        fi
      done
    done
}
