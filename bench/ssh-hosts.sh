# shellcheck shell=bash disable=SC2154 # lib.sh sets root and work
# Many hosts behind one real OpenSSH server: each is a loopback address with a folder of its own.

# start_sshd KEY_TYPE: listens on port 2222, and on 2223 with 20 ms of round trip added.
start_sshd() {
  ip link set lo up
  chmod 755 "$work"
  ssh-keygen -q -t "$1" -N '' -f "$work/host-key"
  ssh-keygen -q -t "$1" -N '' -f "$work/key"
  install -d -o 54321 "$work/home"
  { cat /etc/passwd && echo "bench:*:54321:54321::$work/home:/bin/sh"; } >"$work/passwd"
  mount --bind "$work/passwd" /etc/passwd
  mkdir -p /run/sshd
  # Real hosts do not see the controller's processes either.
  unshare --pid --mount-proc --kill-child /usr/sbin/sshd -D -f /dev/null -p 2222 -h "$work/host-key" -o StrictModes=no \
    -o "AuthorizedKeysFile=$work/key.pub" -o MaxStartups=1000 -o PidFile=none -o Subsystem='sftp internal-sftp' &
  await_ssh 2222
  java -cp "$root/target/test-classes" io.shufflewright.bench.DelayRelay 2223 2222 20 &
  await_ssh 2223
}

await_ssh() {
  local tries
  for ((tries = 0; tries < 100; tries++)); do
    ssh-keyscan -p "$1" 127.0.0.1 >/dev/null 2>&1 && return
    sleep 0.1
  done
  echo "no SSH server came up on port $1" >&2
  exit 1
}

sample_yarn_site() {
  local number
  echo '<?xml version="1.0"?>'
  echo '<configuration>'
  for number in {1..40}; do
    printf '  <!-- Setting %d. -->\n  <property>\n    <name>yarn.example.setting-%d</name>\n    <value>/var/lib/hadoop/%d</value>\n  </property>\n' \
      "$number" "$number" "$number"
  done
  echo '  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>'
  echo '  <property><name>yarn.nodemanager.aux-services.mapreduce_shuffle.class</name><value>org.apache.hadoop.mapred.ShuffleHandler</value></property>'
  echo '</configuration>'
}

# make_hosts COUNT PORT: writes the list, known_hosts, an inventory, a cluster file and the hosts' first state.
make_hosts() {
  local number address folder site key
  site=$(sample_yarn_site)
  key=$(cut -d' ' -f1,2 "$work/host-key.pub")
  rm -rf "$work/pristine"
  {
    echo "nodes.file = addresses"
    printf 'ssh.%s\n' 'config = none' 'user = bench' "port = $2" 'key = key' 'known-hosts = known_hosts'
  } >"$work/hosts.properties"
  for ((number = 0; number < $1; number++)); do
    address=127.1.$((number / 250)).$((number % 250 + 1))
    folder=$work/hosts/$address
    mkdir -p "$work/pristine/$address/jars"
    echo "$site" >"$work/pristine/$address/yarn-site.xml"
    echo 'spark.master yarn' >"$work/pristine/$address/spark-defaults.conf"
    echo "$address" >&3
    echo "[$address]:$2 $key" >&4
    echo "$address folder=$folder" >&5
    printf "host.$address.path.%s\n" "yarn-site = $folder/yarn-site.xml" "spark-defaults = $folder/spark-defaults.conf" \
      "state = $folder/state" "jars = $folder/jars"
  done 3>"$work/addresses" 4>"$work/known_hosts" 5>"$work/inventory" >>"$work/hosts.properties"
  chown -R 54321:54321 "$work/pristine"
  cat >"$work/ssh_config" <<END
User bench
Port $2
IdentityFile $work/key
UserKnownHostsFile $work/known_hosts
KexAlgorithms curve25519-sha256
Ciphers aes128-gcm@openssh.com
UpdateHostKeys no
BatchMode yes
END
  reset_hosts
}

reset_hosts() {
  rm -rf "$work/hosts"
  cp -a "$work/pristine" "$work/hosts"
  sync
}
