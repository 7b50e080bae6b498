# tsl needs pytorch_scatter and pytorch_sparse, which conda-forge builds for PyTorch 2.8.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pytorch=2.8=cpu*
  - pytorch_scatter=2.1.2
  - pytorch_sparse=0.6.18
