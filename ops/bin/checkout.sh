# How the scripts of this folder build what they run. They set $ops to the folder above it. The archive lacks this file.

. "$ops/bin/java.sh"
lib=$ops/target/lib

# stale PRODUCT [MORE SOURCES]
stale() {
  [ -e "$1" ] || return 0
  product=$1
  shift
  [ -n "$(find "$ops/../pom.xml" "$ops"/../*/pom.xml "$ops"/../*/src/main "$@" -newer "$product")" ]
}

# build [MAVEN OPTIONS]: standard input and output belong to the command that follows.
build() {
  command -v mvn >/dev/null || fail "building needs Maven 3.8.7 or later: install it, so that mvn is on the PATH"
  echo "Building Ordo; the first build also downloads its libraries." >&2
  (cd "$ops/.." && mvn -q -B -Dstyle.color=never -Dquick -Dmaven.test.skip "$@" package) </dev/null >&2 ||
    fail "the build failed: see Maven's messages above"
}

# alone COMMAND: both ends of "ordo consume | ordo produce" would otherwise build at once, into the same files.
alone() (
  mkdir -p "$ops/target"
  lock=$ops/target/build.lock
  until ln -s $$ "$lock" 2>/dev/null; do
    [ -w "$ops/target" ] || fail "cannot build, because $ops/target is not writable"
    if holder=$(readlink "$lock") && ! kill -0 "$holder" 2>/dev/null; then rm -f "$lock"; else sleep 1; fi
  done
  trap 'rm -f "$lock"' EXIT
  "$@"
)
