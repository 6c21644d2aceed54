# shellcheck shell=bash
# Finds or installs tools, and builds. Sourced by the scripts beside it, which set $root.

builds=${root:?}/target/builds
tools=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/elysion/tools

say() { echo "elysion: $*" >&2; }
has() { command -v "$1" >/dev/null; }

extend_path() {
  local bin
  for bin in "$tools"/*/bin; do [[ ! -d $bin ]] || PATH=$bin:$PATH; done
}

# Takes the first JDK 21 or newer. Reading its release file is quicker than starting it.
find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" "$(dirname "$(readlink -f "$(command -v javac || echo .)")")/.." \
    /usr/lib/jvm/* "${HOME:-}"/{.sdkman/candidates/java,.jdks}/* "$tools"/*/lib/jvm \
    {/Library/Java/JavaVirtualMachines/*,{/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk}/Contents/Home; do
    if [[ -x $home/bin/javac && -r $home/release && $(<"$home/release") =~ JAVA_VERSION=\"([0-9]+) ]]; then
      java_version=${BASH_REMATCH[1]}
      ((java_version < 21)) || { export JAVA_HOME=$home && return; }
    fi
  done
  return 1
}

has_node() {
  has npm && [[ $(node --version) =~ ^v([0-9]+)\.([0-9]+) ]] && ((BASH_REMATCH[1] * 1000 + BASH_REMATCH[2] >= 20019))
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

install_with() {
  local manager=$1
  shift
  case $manager in
    apt-get)
      as_root apt-get -qq update
      as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends --no-remove install "$@" ;;
    dnf) as_root dnf -q -y install "$@" ;;
    brew) brew install "$@" ;;
    *) "$manager" create -q -y -p "$tools/$1" --override-channels -c conda-forge "$@" ;;
  esac
}

# need WHAT CHECK APT DNF BREW CONDA
# A space separates alternatives, and a comma joins packages. conda-forge comes last: it needs no root, and has what
# an older distribution lacks (Debian 12 has neither JDK 21 nor Node.js 20).
need() {
  local what=$1 check=$2 offer manager choice packages
  $check && return
  for offer in "apt-get:$3" "dnf:$4" "brew:$5" "micromamba:$6" "conda:$6"; do
    manager=${offer%%:*}
    has "$manager" || continue
    [[ $manager != apt-get && $manager != dnf ]] || ((EUID == 0)) || has sudo || continue
    for choice in ${offer#*:}; do
      IFS=, read -ra packages <<<"$choice"
      say "missing $what; installing ${packages[*]} with $manager"
      install_with "$manager" "${packages[@]}" >&2 </dev/null || continue
      extend_path
      $check && return
    done
  done
  say "please install $what, then run this again"
  exit 1
}

need_jdk() {
  need 'a JDK 21 or newer (https://adoptium.net; set JAVA_HOME if it is not found)' find_jdk \
    'openjdk-25-jdk-headless openjdk-21-jdk-headless' 'java-25-openjdk-devel java-21-openjdk-devel' openjdk openjdk
}

need_redis() {
  need 'Redis 7 or newer (redis-server)' 'has redis-server' redis-server 'redis valkey-compat-redis' redis redis-server
}

need_node() {
  need 'Node.js 20.19 or newer, with npm' has_node nodejs,npm nodejs,npm node nodejs
}

need_build_tools() {
  need_jdk
  need 'Maven 3.8 or newer' 'has mvn' maven maven maven maven
  need_node
}

# Each state of the sources has its own folder, so a build never touches the jars of a running process.
build_folder() {
  local stamp
  stamp=$(cd "$root" && find pom.xml .mvn ./*/pom.xml ./*/src/main ops/{jvm.options,toolchain.sh} \
    \( -name target -o -name node_modules \) -prune -o -type f -exec cksum {} + | LC_ALL=C sort | cksum)
  echo "$builds/${stamp%% *}"
}

# Holds the build lock until the calling shell ends.
lock_builds() {
  { mkdir -p "$builds" && [[ -w $builds ]]; } || { say "cannot build: $builds is not writable" && exit 1; }
  exec 8<"$builds"
  flock -n 8 || { say 'waiting for another build' && flock 8; }
}

maven() (
  ((java_version < 24)) || export MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}"
  # In the C locale, Java garbles paths that are not ASCII.
  [[ ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} == *[Uu][Tt][Ff]* ]] || export LC_ALL=C.UTF-8
  cd "$root" && exec mvn -B -ntp "$@" 8<&-
)

# build FOLDER MAVEN_ARGUMENTS...
build() {
  local folder=$1 old
  shift
  # Maven would keep deleted resources, and classes that were compiled without the checks.
  rm -rf "$root"/*/target/{classes,test-classes,lib,*.jar} "$builds/.new"
  maven "$@" || { say 'the build failed' && exit 1; }
  [[ ! -d $folder ]] || return 0
  # A running process holds a shared lock on its folder.
  for old in "$builds"/*/; do [[ ! -d $old ]] || flock -n "$old" rm -rf "$old" || true; done
  mkdir "$builds/.new"
  cp -R "$root"/ops/target/{lib,elysion-realtime.jar} "$builds/.new"
  unpack_sqlite "$builds/.new"
  mv "$builds/.new" "$folder"
  ELYSION_BUILD=$folder "$root/ops/bin/archive-classes" 8<&- || true
}

# Otherwise each start unpacks SQLite's library into /tmp, which may be noexec, and each killed node leaves its copy there.
unpack_sqlite() (
  mkdir "$1/native" && cd "$1/native" || exit
  sqlite=$(echo ../lib/sqlite-jdbc-*.jar)
  "$JAVA_HOME/bin/jar" -xf "$sqlite" "org/sqlite/native/$("$JAVA_HOME/bin/java" -cp "$sqlite" org.sqlite.util.OSInfo)/"
  mv org/sqlite/native/*/*/* .
  rm -r org
)

# Sets $folder to the build of today's sources, which is made if need be, and kept until this process ends.
use_build() {
  folder=$(build_folder)
  [[ -d $folder ]] || (
    lock_builds
    [[ ! -d $folder ]] || exit 0
    need_build_tools
    say 'building, which takes a few minutes the first time'
    build "$folder" -q -DskipTests package >&2
  )
  extend_path
  need_jdk
  exec 9<"$folder"
  flock -s 9
}

extend_path
need flock 'has flock' util-linux util-linux flock ''
