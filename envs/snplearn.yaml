# For `--software-deployment-method conda`. A test holds this list to that of pyproject.toml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - isal>=1.7
      - jinja2>=3.1
      - jsonschema>=4.20
      - matplotlib>=3.10
      - numba>=0.61
      - numpy>=2.0
      - pandas>=3.0
      - pgenlib>=0.95
      - pyarrow>=27
      - pysam>=0.23
      - pyyaml>=6.0
      - safetensors>=0.5
      - scikit-learn>=1.6
      - scipy>=1.15
      - snakemake>=9.27,<10
      - statsmodels>=0.14
      - threadpoolctl>=3.5
      - torch==2.13.0
      - tqdm>=4.66
      - umap-learn>=0.5
      - xgboost>=3.0; sys_platform == 'darwin'
      - xgboost-cpu>=3.0; sys_platform != 'darwin'
