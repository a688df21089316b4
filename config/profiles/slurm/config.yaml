# Every job goes to Slurm, with the threads, memory and time that its rule asks for.
# Copy this folder to name your account and partition. docs/cluster.md has the rest.
executor: slurm
jobs: 100
cores: 800
retries: 2 # each doubles a job's memory and time
latency-wait: 60
keep-going: true
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition # with `device: cuda`, perhaps "my_partition,my_gpu_partition"
