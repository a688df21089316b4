"""`make test-cluster`: a real one-node Slurm, in network, host name and mount namespaces of its own."""

import os
import shutil
import socket
import subprocess
import sys
import time

import pandas as pd
import pytest
import yaml

from snplearn.simulate.design import Design
from support import Workflow, program, read, simulated_config

SLURM_CONF = {
    "ClusterName": "snplearn",
    "SlurmctldHost": "localhost",
    "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
    "AuthInfo": "socket={state}/munge.socket",
    "StateSaveLocation": "{state}",
    "SlurmdSpoolDir": "{state}",
    "SlurmctldPidFile": "{state}/controller.pid",
    "SlurmdPidFile": "{state}/node.pid",
    "ProctrackType": "proctrack/linuxproc",
    "SelectType": "select/cons_tres",
    "SelectTypeParameters": "CR_Core_Memory",
    "SlurmdParameters": "config_overrides",
    "NodeName": "localhost CPUs=32 RealMemory=16000",
    "PartitionName": "main Nodes=ALL Default=YES",
}


def wait_for(condition, seconds):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.1)
    return found


@pytest.fixture
def slurm(tmp_path):
    if not shutil.which("slurmctld") or [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("needs slurm-wlm and munge, and to be run as root by `make test-cluster`")
    for namespace in ("mnt", "uts"):
        assert os.readlink(f"/proc/self/ns/{namespace}") != os.readlink(
            f"/proc/{os.getppid()}/ns/{namespace}"
        )
    socket.sethostname("localhost")
    program("ip", "link", "set", "lo", "up")
    program("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
    state = "/etc/slurm"  # the executor finds slurm.conf nowhere else
    program("mount", "-t", "tmpfs", "-o", "mode=755", "none", state)
    with open(f"{state}/slurm.conf", "w") as file:
        file.writelines(f"{key}={value.format(state=state)}\n" for key, value in SLURM_CONF.items())
    program("mungekey", "--create", f"--keyfile={state}/key")
    munge = [f"--{name}-file={state}/{name}" for name in ("key", "pid", "seed")]
    daemons = []
    try:
        with open(tmp_path / "daemons.log", "w") as log:
            for command in (
                ["munged", "-F", "-S", f"{state}/munge.socket", *munge],
                ["slurmctld", "-D"],
                ["slurmd", "-D"],
            ):
                daemons.append(subprocess.Popen(command, stdout=log, stderr=log))
                time.sleep(1)
        wait_for(lambda: "idle" in program("sinfo"), 30)
        yield
        program("scancel", "--me")
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait()


def test_a_slurm_run_survives_a_killed_job_and_gives_the_local_tables(slurm, tmp_path):
    design = Design(people=500, variants=5000, cohorts=2)
    settings = {
        "models": ["mlp", "prs", "ensemble"],
        "scores": ["netsnp", "swat"],
        "splits": {"count": 2},
    }
    config = simulated_config(
        design, tmp_path, "genotypes.vcf.gz", swat={"fewest_kept": 2}, **settings
    )
    local, folder = Workflow(tmp_path / "local", config).run(), tmp_path / "on slurm"
    folder.mkdir()
    (folder / "config.yaml").write_text(
        yaml.safe_dump(config | {"jobs": {"minutes": 0.001, "most": 2}})
    )
    polling = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "3"]
    command = [sys.executable, "-m", "snplearn", "run", "--verbose", "--profile", "slurm", *polling]
    with (
        open(tmp_path / "run.log", "w") as log,
        subprocess.Popen(command, cwd=folder, stderr=log) as run,
    ):
        try:

            def fitting():
                assert run.poll() is None, (tmp_path / "run.log").read_text()[-3000:]
                jobs = program(
                    "squeue", "--noheader", "--states=RUNNING", "--format=%i %k"
                ).splitlines()
                return [job.split()[0] for job in jobs if "fit_model" in job]

            program("scancel", "--full", "--signal=KILL", wait_for(fitting, 600)[0])
            assert run.wait(900) == 0, (tmp_path / "run.log").read_text()[-3000:]
        finally:
            run.kill()
    assert "Trying to restart job" in (tmp_path / "run.log").read_text()
    assert (folder / "results/work/scans/swat/_every/3/2of2").is_dir()
    tables = [path.relative_to(local.results) for path in local.results.rglob("*.tsv*")]
    tables = [name for name in tables if name.suffix != ".yaml"]  # its checksum follows the shards
    assert len(tables) > 20
    for name in tables:
        pd.testing.assert_frame_equal(
            read(folder / "results" / name), local.table(name), obj=str(name)
        )
