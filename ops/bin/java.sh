# How every script of this folder starts Java. They set $ops to the folder above it.

lib=$ops/lib
conf=$ops/conf
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  printf 'ordo: %s\n' "$1" >&2
  exit 1
}

binary=$(command -v "$java") && [ -x "$binary" ] ||
  fail "$java was not found: install Java 17 or later, or point JAVA_HOME at it"

# An older Java would only complain of an option. Its release file tells the version without the cost of starting it.
binary=$(readlink -f "$binary")
if grep -Eqs '^JAVA_VERSION="([1-9]|1[0-6])[."]' "${binary%/bin/java}/release" "${binary%/jre/bin/java}/release"; then
  fail "$binary is too old: install Java 17 or later, or point JAVA_HOME at it"
fi

# launch ARGUMENTS FOR JAVA
launch() {
  exec "$java" "@$conf/jvm.options" "-Dordo.lib=$lib" "-Dordo.conf=$conf" "$@"
}
