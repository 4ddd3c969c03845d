#!/usr/bin/env bash
# A Slurm of one node on loopback, to try the profile. It needs root, slurm-wlm and munge.
#   profiles/slurm/one-node.sh start|stop
# While it runs, `make test-all` checks that outcomes on Slurm equal local ones. It keeps no
# accounts, so give snakemake `--slurm-no-account --slurm-status-command squeue`.
set -euo pipefail
state=/run/silica-slurm
# Snakemake's plugin clears SLURM_CONF from a job's environment, so the file must be here.
conf=/etc/slurm/slurm.conf

if [ -e "$conf" ] && ! grep -qx ClusterName=silica "$conf"; then
    echo "$conf belongs to another cluster; use that one, or try this on another machine" >&2
    exit 1
fi

stop() {
    for daemon in slurmd slurmctld munged; do
        if [ -f "$state/$daemon.pid" ]; then kill "$(cat "$state/$daemon.pid")" || true; fi
    done
    rm -f "$conf"
}

start() {
    mkdir -p "$state/controller" "$state/node"
    [ -f "$state/munge.key" ] || mungekey --keyfile "$state/munge.key"
    munged --key-file "$state/munge.key" --socket "$state/munge.socket" \
        --pid-file "$state/munged.pid" --log-file "$state/munged.log" --seed-file "$state/munge.seed"
    memory=$(awk '/MemTotal/ {print int($2 / 1024 * 0.9)}' /proc/meminfo)
    cat > "$conf" << CONF
ClusterName=silica
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MinJobAge=3600
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$memory
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
    # The daemons listen on the address of the host's name, so they are given the name localhost.
    unshare --uts sh -c 'hostname localhost && slurmctld && slurmd'
    for _ in $(seq 30); do
        if [ "$(sinfo --noheader --format %T)" = idle ]; then
            echo "Slurm is up"
            return
        fi
        sleep 1
    done
    echo "Slurm did not start; see $state/slurmctld.log and $state/slurmd.log" >&2
    exit 1
}

case ${1:-} in
    start | stop) "$1" ;;
    *) echo "usage: $0 start|stop" >&2 && exit 2 ;;
esac
